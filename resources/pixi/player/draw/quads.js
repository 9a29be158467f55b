import { IDENTITY, UNIT_BOX } from "../geometry.js";
import { WHITE } from "../gpu/canvas.js";

/** @import { Affine, Box } from "../geometry.js" */
/** @import { Factors } from "../gpu/blending.js" */
/** @import { Canvas } from "../gpu/canvas.js" */
/** @import { Sampled, Shader, Uniforms } from "../gpu/program.js" */

const QUAD = { aAxes: 4, aOrigin: 2, aRegion: 4, aColor: 4, aRadius: 1 };
const FLOATS = 15;
/** As quad.vert takes them in `aRadius`. */
const FORMS = { rect: -1, ellipse: -2 };
const records = new Float32Array(FLOATS * 8192);
export const PICTURE = { vertex: "quad.vert", fragment: "picture.frag", defines: ["TINTED"] };
const PICTURE_OR_FORM = { ...PICTURE, defines: [...PICTURE.defines, "FORMS"] };
export const NORMALS = {
  vertex: "quad.vert",
  fragment: "light/relief.frag",
  defines: ["TINTED", "LOCAL_UV", "NORMALS"],
};

/** From the unit square. @type {(box: Box) => Affine} */
export const onto = ([x0, y0, x1, y1]) => [x1 - x0, 0, 0, y1 - y0, x0, y0];

/**
 * What quad.vert and triangle.vert need. A pixel centre between two nearest texels always takes the same one.
 * @type {(picture: Sampled | undefined, matrix: Affine, tint: number[]) => Uniforms}
 */
export function pictureUniforms(picture, matrix, tint) {
  const nudge =
    !picture || picture.smooth ? [0, 0] : [1 / 256 / picture.texture.width, 1 / 256 / picture.texture.height];
  return { uPicture: picture, uNudge: nudge, uTint: tint, uAxes: matrix.slice(0, 4), uOrigin: matrix.slice(4) };
}

/**
 * One quad. By default it shows all of a picture whose top row comes first.
 * @param {Canvas} canvas @param {Sampled | undefined} picture @param {Affine} placement From the unit square to the grid.
 * @param {string | Factors} blend
 * @param {{region?: Box, color?: number[], shader?: Shader, uniforms?: Uniforms}} options
 */
export function drawQuad(
  canvas,
  picture,
  placement,
  blend,
  { region = UNIT_BOX, color = WHITE, shader = PICTURE, uniforms } = {},
) {
  const data = new Float32Array([...placement, ...region, ...color, 0]);
  canvas.draw(shader, { ...uniforms, ...pictureUniforms(picture, IDENTITY, WHITE) }, blend, {
    layout: QUAD,
    data,
    corners: 4,
  });
}

/** Collects quads until one comes that cannot share their draw. Flush it before anything else is drawn. */
export class QuadBatch {
  /** @type {{picture: Sampled, blend: string | Factors, shader: Shader} | undefined} */
  #state;
  #count = 0;
  #hasForms = false;

  /** @param {Canvas} canvas @param {Affine} matrix @param {number[]} tint */
  constructor(canvas, matrix, tint) {
    this.canvas = canvas;
    this.matrix = matrix;
    this.tint = tint;
  }

  /** For the quads that follow. @param {Sampled} picture @param {string | Factors} blend @param {Shader} shader */
  use(picture, blend, shader) {
    const state = this.#state,
      same = state?.picture.texture.handle === picture.texture.handle && state.picture.smooth === picture.smooth;
    if (same && state.blend === blend && state.shader === shader) return;
    this.flush();
    this.#state = { picture, blend, shader };
  }

  /**
   * @param {Affine} placement From the unit square. @param {Box} region In UV. @param {number[]} color
   * @param {import("../model.js").Form | null} [form] What the quad is cut to. Only `PICTURE` can.
   */
  add(placement, region, color, form) {
    if (FLOATS * this.#count === records.length) this.flush();
    const at = FLOATS * this.#count++;
    records.set(placement, at);
    records.set(region, at + 6);
    records.set(color, at + 10);
    records[at + 14] = form ? FORMS[form] : 0;
    if (form) this.#hasForms = true;
  }

  flush() {
    if (!this.#state || !this.#count) return;
    const { picture, blend, shader } = this.#state,
      data = records.subarray(0, FLOATS * this.#count);
    this.canvas.draw(
      this.#hasForms ? PICTURE_OR_FORM : shader,
      pictureUniforms(picture, this.matrix, this.tint),
      blend,
      {
        layout: QUAD,
        data,
        corners: 4,
      },
    );
    this.#count = 0;
    this.#hasForms = false;
  }
}
