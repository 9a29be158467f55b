// Gathers the light that falls on a run of layers, as light/illumination.glsl reads it.

import { drawQuad, onto } from "../draw/quads.js";
import { covering, grown, multiplied, scaling, shifted, stretch } from "../geometry.js";
import { ADD_COLOR, FACTORS } from "../gpu/blending.js";
import { switchedOn } from "../gpu/canvas.js";
import { tinted } from "../placing.js";
import { drawLight } from "./lights.js";

/** @import { Moment, View } from "../frame.js" */
/** @import { Canvas } from "../gpu/canvas.js" */
/** @import { Uniforms } from "../gpu/program.js" */
/** @import { PlacedLayer, PlacedLight } from "../placing.js" */
/** @typedef {{lights: PlacedLight[], shadows: boolean, bounced?: PlacedLayer}} Lighting How a layer is lit. */
/** @typedef {((rect: number[], later: number[]) => Canvas) | null} Normals Draws them, to be moved `later` by a fraction. */

const WIDEST_BLUR = 12;
const ONLY_ALPHA = ["ZERO", "ONE", "ONE", "ONE"];

/**
 * The switches and uniforms that light the canvas's clip. `release` them after their last reader.
 * @param {Canvas} canvas @param {Lighting} lighting @param {Normals} normals @param {View} view @param {Moment} moment
 */
export function illumination(canvas, { lights, shadows, bounced }, normals, view, moment) {
  // Light glides with the world, or the edges of shadows and a coarse grid's texels would crawl over the art.
  const { look } = view,
    { fraction } = moment.anchor,
    softness = look.softness * stretch(view.of(moment.anchor))[0];

  /** @param {Canvas} map @param {Omit<import("./lights.js").Manner, "tint">} manner @param {number[]} origin Of the map's grid. */
  function gather(map, manner, [x, y] = [0, 0]) {
    for (const placed of lights) {
      const toMap = multiplied(scaling(map.scale), shifted(view.of(placed.layer.lens), -x, -y));
      drawLight(map, placed, toMap, moment, { ...manner, shadows, tint: tinted(placed.color, placed.layer.tint) });
    }
    return map;
  }
  /** Light at full size. @param {string[]} more Switches of relief. */
  function sharp(...more) {
    const map = canvas.scratch(grown(canvas.clip, Number(fraction.some(Boolean))), { format: "float" }),
      image = normals?.(map.rect, fraction);
    if (!image) return gather(map, { factors: ADD_COLOR }, fraction);
    gather(
      map,
      { factors: FACTORS.add, defines: ["RELIEF", ...more], uniforms: map.reading(image, "uNormals") },
      fraction,
    );
    image.release();
    return map;
  }

  /** @type {Record<string, Canvas>} */
  const maps = {};
  let anchored = {};
  if (lights.length && softness) {
    const [x, y] = fraction.map((part, axis) => Math.floor(view.of(moment.anchor)[4 + axis] - part + 1e-6));
    const origin = [x + fraction[0], y + fraction[1]],
      own = canvas.shifted(-x, -y);
    maps.uMap = softened(own, softness, (map, walls) => gather(map, { factors: ADD_COLOR, walls }, origin));
    anchored = own.reading(maps.uMap, "uMap", fraction);
    if (normals) {
      maps.uRelief = sharp("CHANGE_ONLY");
      Object.assign(anchored, canvas.reading(maps.uRelief, "uRelief", fraction));
    }
  } else if (lights.length) anchored = canvas.reading((maps.uMap = sharp()), "uMap", fraction);
  const bounce = bounced?.layer.bounce;
  if (bounce) {
    const placement = multiplied(view.of(bounced.lens), onto(bounce.box));
    drawQuad(
      (maps.uBounce = canvas.scratch()),
      { ...moment.assets.picture(bounce.picture), smooth: true },
      placement,
      null,
    );
  }
  /** @type {Uniforms} */
  const uniforms = { uAmbient: look.ambient, uGain: look.gain, uBounceGain: look.gain * (bounce?.gain ?? 0) };
  for (const name in maps) Object.assign(uniforms, canvas.reading(maps[name], name));
  return {
    uniforms: { ...uniforms, ...anchored },
    defines: switchedOn({
      MAP: maps.uMap,
      SHARP_RELIEF: maps.uRelief,
      BOUNCE: maps.uBounce,
      PAST_WHITE: look.pastWhite,
    }),
    release: () => Object.values(maps).forEach((map) => map.release()),
  };
}

/**
 * Light on a coarser grid, blurred up to the walls that `paint` lists. `softness` is in the canvas's pixels.
 * @param {Canvas} canvas @param {number} softness @param {(map: Canvas, walls: number[]) => void} paint
 */
function softened(canvas, softness, paint) {
  const shrink = 2 ** -Math.min(Math.ceil(Math.log2(Math.max(softness / WIDEST_BLUR, 2))), 10),
    scale = [shrink, shrink];
  const radius = Math.min(Math.sqrt(1 + softness * (softness + 2) * shrink ** 2) - 1, 2 * WIDEST_BLUR);
  const rect = grown(covering(canvas.clip, scale), Math.ceil(radius) + 3),
    walls = /** @type {number[]} */ ([]);
  const [map, across] = [0, 1].map(() => canvas.scratch(rect, { scale, format: "float" }));
  paint(map, walls);
  const vertices = { layout: { aEdge: 4 }, data: new Float32Array(walls), corners: 4 };
  map.draw({ vertex: "light/wall.vert", fragment: "solid.frag" }, { uColor: [0, 0, 0, 1] }, ONLY_ALPHA, vertices);
  across.draw({ fragment: "light/soften.frag" }, { ...across.reading(map, "uImage"), uStep: [1, 0], uRadius: radius });
  map.draw({ fragment: "light/soften.frag" }, { ...map.reading(across, "uImage"), uStep: [0, 1], uRadius: radius });
  across.release();
  return map;
}
