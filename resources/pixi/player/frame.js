// Draws a frame: the world's layers, each lit; fog; punch lights; the look's filters; its post; the screen's layers.

import { drawMaterial } from "./draw/art.js";
import { drawFiltered } from "./draw/chain.js";
import { onto } from "./draw/quads.js";
import { IDENTITY, boxThrough, inverted, multiplied, pointThrough, scaling } from "./geometry.js";
import { FACTORS, PAST_WHITE } from "./gpu/blending.js";
import { WHITE } from "./gpu/canvas.js";
import { illumination } from "./light/illumination.js";
import { drawLight } from "./light/lights.js";
import { drawLayers } from "./light/runs.js";
import { tinted } from "./placing.js";

/** @import { Affine, Box } from "./geometry.js" */
/** @import { Canvas } from "./gpu/canvas.js" */
/** @import { Look } from "./model.js" */
/** @import { PlacedLayer, PlacedLight } from "./placing.js" */
/** @import { Lens } from "./projection.js" */
/**
 * @typedef {object} Moment All that one frame shows.
 * @property {import("./draw/assets.js").Assets} assets
 * @property {import("./light/occluders.js").Shadows} shadows
 * @property {number} time
 * @property {Box} frame In its own pixels.
 * @property {Lens} anchor For a layer with parallax 1 and no offset.
 * @property {PlacedLayer[]} layers Those that show.
 * @property {PlacedLight[]} lights
 * @property {boolean} shining Whether anything emits more light than it was painted with.
 * @property {(id: string) => number[] | undefined} placeOf Where an entity is seen in the frame.
 */
/** @typedef {{look: Look, of: (lens: {matrix: Affine}) => Affine}} View A look, and the way from each layer to a canvas. */

/** Returns a canvas with the frame, to be released. @param {Canvas} output @param {Look} look @param {Moment} moment */
export function paintFrame(output, look, moment) {
  const { assets, time, frame } = moment,
    { size } = assets.live;
  const canvas = output.scratch(frame, { format: look.pastWhite ? "float" : "deep" });
  /** @type {(from: Affine, to: Affine) => View} */
  const regridded = (from, to) => {
    const change = multiplied(to, inverted(from));
    return { look, of: ({ matrix }) => multiplied(change, matrix) };
  };

  /** @param {Canvas} target @param {View} view */
  function paintFiltered(target, view) {
    if (!look.filters) return paintWorld(target, view, moment);
    const fromFrame = inverted(moment.anchor.matrix),
      seen = boxThrough(fromFrame, frame);
    const placeOf = (/** @type {string} */ id) => {
      const place = moment.placeOf(id);
      return place && pointThrough(fromFrame, place[0], place[1]);
    };
    const setting = { assets, time, placeOf, matrix: view.of(moment.anchor), frame: seen, origin: seen.slice(0, 2) };
    drawFiltered(target, look.filters, setting, null, (inner, matrix) =>
      paintWorld(inner, regridded(moment.anchor.matrix, matrix), moment),
    );
  }

  const direct = regridded(IDENTITY, IDENTITY),
    stage = [0, 0, ...size],
    matrix = scaling([frame[2] / size[0], frame[3] / size[1]]);
  if (!look.post) paintFiltered(canvas, direct);
  else
    drawFiltered(canvas, look.post, { assets, time, matrix, frame: stage, bounds: stage }, null, (inner) =>
      paintFiltered(inner, direct),
    );
  drawLayers(
    canvas,
    moment.layers.filter(({ layer }) => layer.space === "screen"),
    direct,
    moment,
  );
  return canvas;
}

/** @param {Canvas} canvas @param {View} view @param {Moment} moment */
function paintWorld(canvas, view, moment) {
  const { look } = view,
    inWorld = (/** @type {PlacedLayer} */ { layer }) => layer.space === "world";
  canvas = canvas.with({ blending: look.pastWhite ? PAST_WHITE : FACTORS });
  drawLayers(canvas, moment.layers.filter(inWorld), view, moment, [...moment.assets.live.background.slice(0, 3), 1]);
  const lights = moment.lights.filter(({ layer }) => inWorld(layer));
  if (look.fog) {
    const fog = canvas.scratch(),
      lighting = { lights: lights.filter(({ light }) => light.mode === "illuminate"), shadows: false };
    drawMaterial(fog, look.fog, view.of({ matrix: onto(moment.frame) }), null, WHITE, moment);
    const { defines, uniforms, release } = illumination(canvas, lighting, null, view, moment);
    canvas.draw({ fragment: "light/lit.frag", defines }, { ...uniforms, ...canvas.reading(fog, "uImage") }, "alpha");
    release();
    fog.release();
  }
  for (const placed of lights.filter(({ light }) => light.mode === "punch")) {
    const manner = { factors: canvas.blending.add, tint: tinted(placed.color, placed.layer.tint) };
    drawLight(canvas, placed, view.of(placed.layer.lens), moment, manner);
  }
}
