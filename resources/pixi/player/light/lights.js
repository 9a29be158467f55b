// Draws one light, with the editor's shaders.

import {
  RADIANS,
  boxThrough,
  clamp,
  copiesWithin,
  covering,
  grown,
  inverted,
  isEmpty,
  pointThrough,
  sizeOf,
} from "../geometry.js";
import { switchedOn } from "../gpu/canvas.js";
import { CASTER } from "./casters.js";

/** @import { Moment } from "../frame.js" */
/** @import { Affine, Box } from "../geometry.js" */
/** @import { Factors } from "../gpu/blending.js" */
/** @import { Canvas } from "../gpu/canvas.js" */
/** @import { Uniforms } from "../gpu/program.js" */
/** @import { PlacedLight } from "../placing.js" */
/**
 * @typedef {object} Manner
 * @property {Factors} factors
 * @property {number[]} tint All that it inherits.
 * @property {boolean} [alone] Without its layer's copies.
 * @property {boolean} [shadows]
 * @property {number[]} [walls] Gets the ends of the edges that cast its shadows, on the grid.
 * @property {string[]} [defines] Further ones of light/light.frag.
 * @property {Uniforms} [uniforms]
 */

const LIGHT = { aAxes: 4, aPlace: 2, aColor: 4, aProfile: 4, aSlant: 2, aMaskShift: 2 };
const SPARING_FACES = ["ONE_MINUS_DST_ALPHA", "ONE", "ONE", "ONE"];
const NO_FADE = 1e-6;
/** A sun's area moves in such steps, so that its shadows are kept. Its middle stays off the edges of tiles. */
const SUN_STEP = 128,
  OFF_GRID = [0.3183, 0.1357];

/**
 * @param {Canvas} canvas @param {PlacedLight} placed @param {Affine} toGrid From the light's layer.
 * @param {Moment} moment @param {Manner} manner
 */
export function drawLight(canvas, placed, toGrid, moment, manner) {
  const {
      light,
      matrix,
      layer: { layer },
    } = placed,
    sun = light.kind === "sun";
  const waver = light.flicker.reduce(
    (sum, [amplitude, rate, phase]) => sum + amplitude * Math.cos(rate * moment.time + phase),
    0,
  );
  const power = (light.intensity * (light.flicker.length ? waver : 1)) / (sun ? 1 : light.samples);
  const color = [0, 1, 2].map((lane) => light.color[lane] * manner.tint[lane] * power);
  if (isEmpty(canvas.clip) || !color.some(Boolean) || !(sun || light.radius > 0)) return;

  const { eyes, radius } = eyesOf(placed, boxThrough(inverted(toGrid), canvas.clip), manner.alone);
  const turn = Math.atan2(matrix[1], matrix[0]),
    aim = [Math.cos(turn), Math.sin(turn)],
    linear = [...toGrid.slice(0, 4), 0, 0];
  const axes = [
    ...pointThrough(linear, aim[0] * radius, aim[1] * radius),
    ...pointThrough(linear, -aim[1] * radius, aim[0] * radius),
  ];
  const halfCone = (light.cone * RADIANS) / 2,
    steepness = 1 / Math.tan(clamp(light.elevation, 1e-3, 90 - 1e-6) * RADIANS);
  const profile = sun
    ? [1 / NO_FADE, 1, 0, 1]
    : [
        1 / Math.max(1 - light.inner, NO_FADE),
        light.falloff,
        halfCone,
        1 / Math.max(halfCone * light.coneSoftness, NO_FADE),
      ];
  const slant = sun ? [steepness, 0] : [0, radius / Math.max(light.height, 1e-3)];
  const source = {
    radius,
    softness: light.shadowSoftness,
    height: light.height,
    slant: sun ? aim.map((each) => each * steepness) : null,
  };
  const image = light.picture === null || sun ? undefined : { ...moment.assets.picture(light.picture), smooth: true };

  for (const eye of eyes) {
    const [x, y] = pointThrough(toGrid, eye[0], eye[1]),
      around = [x, y, x, y];
    const own = canvas.clipped(covering(grown(around, radius * Math.hypot(linear[0], linear[2]) + 1)));
    if (isEmpty(own.clip)) continue;
    const casters =
      light.shadows && manner.shadows !== false ? moment.shadows.casters(light, layer, eye, source) : null;
    const mask = casters?.data.length ? own.scratch(own.clip, { format: "float" }) : null;
    if (mask && casters) {
      const shader = {
        vertex: "light/shadow.vert",
        fragment: "light/shadow.frag",
        defines: switchedOn({ ENDS: casters.ending }),
      };
      mask.draw(shader, { uAxes: toGrid.slice(0, 4), aEye: [x, y, radius] }, SPARING_FACES, {
        layout: CASTER,
        data: casters.data,
        corners: 6,
      });
      const fromEye = [...toGrid.slice(0, 4), x, y];
      for (const [x0, y0, x1, y1] of manner.walls ? casters.walls : []) {
        manner.walls?.push(...pointThrough(fromEye, x0, y0), ...pointThrough(fromEye, x1, y1));
      }
    }
    const switches = switchedOn({ CONE: profile[2], MASKED: mask, IMAGE: image }),
      falloff = profile[1] === 2 ? 2 : 0;
    const defines = [`FALLOFF ${falloff}`, "INNER", ...switches, ...(manner.defines ?? [])];
    const masking = mask && { uMask: { texture: mask.texture }, uMaskSize: [mask.texture.width, mask.texture.height] };
    const data = new Float32Array([
      ...axes,
      x,
      y,
      ...color,
      light.shadowStrength,
      ...profile,
      ...slant,
      -own.clip[0],
      -own.clip[1],
    ]);
    const uniforms = { ...manner.uniforms, ...masking, uLightImage: image };
    own.draw({ vertex: "light/light.vert", fragment: "light/light.frag", defines }, uniforms, manner.factors, {
      layout: LIGHT,
      data,
      corners: 8,
    });
    mask?.release();
  }
}

/** The points that a light shines from, within an area of its layer. A sun stands in the middle.
 * @type {(placed: PlacedLight, area: Box, alone?: boolean) => {eyes: number[][], radius: number}} */
function eyesOf({ light, matrix, layer: { layer } }, area, alone) {
  if (light.kind === "sun") {
    const box = covering(area, [1 / SUN_STEP, 1 / SUN_STEP]).map((edge) => edge * SUN_STEP);
    return {
      eyes: [OFF_GRID.map((off, axis) => (box[axis] + box[axis + 2]) / 2 + off)],
      radius: Math.hypot(...sizeOf(box)) / 2 + 2,
    };
  }
  const eyes = Array.from({ length: light.samples }, (_, index) => {
    const along = (index + 0.5) / light.samples - 0.5,
      [x, y] = pointThrough(matrix, light.span[0] * along, light.span[1] * along);
    const steps = light.repeats && !alone ? layer.repeat : [0, 0];
    return copiesWithin(grown([x, y, x, y], light.radius), steps, area).map(([across, down]) => [x + across, y + down]);
  });
  return { eyes: eyes.flat(), radius: light.radius };
}
