// Runs the passes of a filter chain. Their textures have the top row first, unlike a canvas's.

import {
  boxThrough,
  covering,
  grown,
  intersection,
  inverted,
  isEmpty,
  meet,
  moved,
  multiplied,
  sizeOf,
  stretch,
  union,
} from "../geometry.js";
import { folded } from "../tracks.js";
import { drawQuad, onto } from "./quads.js";

/** @import { Affine, Box } from "../geometry.js" */
/** @import { Factors } from "../gpu/blending.js" */
/** @import { Canvas } from "../gpu/canvas.js" */
/** @import { Chain, Pass } from "../model.js" */
/** @import { Assets } from "./assets.js" */
/**
 * @typedef {object} Setting Where and when a chain runs. Boxes are in the chain's space.
 * @property {Assets} assets
 * @property {Affine} matrix From that space to the canvas's grid.
 * @property {Box} frame
 * @property {number} time
 * @property {number} [padding] In place of the chain's own.
 * @property {Box} [bounds] Neither the input nor the result reaches past it.
 * @property {number[]} [origin] Where texels count from.
 * @property {(id: string) => number[] | undefined} [placeOf] Where an entity is seen.
 */

const LARGEST_SIDE = 8192;

/**
 * Draws what `paint` draws, filtered. `paint` gets a clear canvas, and the matrix from the chain's space to it.
 * @param {Canvas} canvas @param {Chain} chain @param {Setting} setting @param {string | Factors} blend
 * @param {(canvas: Canvas, matrix: Affine) => void} paint
 */
export function drawFiltered(canvas, chain, setting, blend, paint) {
  const { assets, matrix, frame, time, origin: [left, top] = [0, 0] } = setting,
    { format } = canvas.texture;
  const now = folded(time, chain.end, chain.loop),
    { passes } = chain.lists.findLast(({ start }) => start <= now) ?? chain.lists[0];
  const area = areaOf(chain, passes, setting, boxThrough(inverted(matrix), canvas.clip));
  if (isEmpty(area)) return;
  const largest = (Math.min(canvas.device.largestSide, LARGEST_SIDE) - 34) / Math.max(...sizeOf(area));
  const density = Math.min(Math.max(...stretch(matrix)), largest);

  /** A target on whole texels, and the box that it covers. @param {number[]} scale @param {Box} [exactly] */
  function target(scale, exactly) {
    const rect = covering(moved(exactly ?? area, -left, -top), scale);
    const box =
      exactly ??
      moved(
        rect.map((edge, side) => edge / scale[side % 2]),
        left,
        top,
      );
    return { image: canvas.scratch(rect, { format, exact: true }), box };
  }

  const input = target([density, density]),
    upright = canvas.scratch(input.image.rect, { format });
  paint(upright, [density, 0, 0, density, -left * density, -top * density]);
  const { width, height } = upright.texture;
  input.image.draw(
    { fragment: "image.frag" },
    { uImage: { texture: upright.texture }, uLookup: [1 / width, -1 / height, 0, 1] },
  );
  upright.release();

  const results = [input];
  for (const { material, inputs, scale, sharp, frame: margin, follows } of passes) {
    const own = scale.map((each) => (sharp ? each * density : Math.min(each, 2 * density, largest)));
    const result = target(own, margin === null ? undefined : grown(frame, margin));
    /** @type {import("../gpu/program.js").Uniforms} */
    const uniforms = { uArea: result.box, uFrame: frame };
    for (const [name, index] of Object.entries(inputs)) {
      uniforms[name] = { texture: results[index + 1].image.texture, ...assets.sampling(material, name) };
      uniforms[`${name}Area`] = results[index + 1].box;
    }
    for (const [name, id] of Object.entries(follows)) uniforms[name] = setting.placeOf?.(id) ?? material.uniforms[name];
    const uTargetSize = sizeOf(result.image.rect);
    result.image.draw(
      { fragment: assets.source(material) },
      { ...assets.uniforms(material, time, uniforms), uTargetSize },
    );
    results.push(result);
  }
  const { image, box } = results[results.length - 1];
  drawQuad(canvas, { texture: image.texture, smooth: true }, multiplied(matrix, onto(box)), blend);
  for (const result of results) result.image.release();
}

/** All that the pixels in `shown` depend on. @type {(chain: Chain, passes: Pass[], setting: Setting, shown: Box) => Box} */
function areaOf(chain, passes, { frame, bounds, placeOf, padding = chain.padding }, shown) {
  let area = grown(shown, padding);
  if (bounds) area = intersection(area, bounds);
  if (isEmpty(area)) return area;
  for (const pass of passes) if (pass.frame !== null) area = union(area, grown(frame, pass.frame));
  const followed = passes.flatMap(({ follows }) => Object.values(follows)).map((id) => placeOf?.(id) ?? []);
  for (const [x, y, radius] of chain.rays) {
    for (const [across = x, down = y] of [[x, y], ...followed]) {
      const point = [across, down, across, down];
      if (meet(grown(point, radius), area)) area = union(area, grown(point, 2));
    }
  }
  for (const level of chain.mirrors) area[1] = Math.min(area[1], 2 * level - area[3]);
  return area;
}
