import { intersection, isEmpty, moved, sizeOf } from "../geometry.js";
import { FACTORS } from "./blending.js";

/** @import { Box } from "../geometry.js" */
/** @import { Blending, Factors } from "./blending.js" */
/** @import { Device, Format, Target, Vertices } from "./device.js" */
/** @import { Shader, Uniforms } from "./program.js" */

export const CLEAR = [0, 0, 0, 0];
export const WHITE = [1, 1, 1, 1];
const SIZE_STEP = 32;

/** A texture laid on an endless grid of pixels whose y points down. It is drawn on, and then read. */
export class Canvas {
  /** @type {Blending} */
  blending = FACTORS;

  /**
   * @param {Device} device @param {Target} texture
   * @param {Box} rect What it holds, from the texture's top left corner on.
   * @param {number[]} scale Its grid is this much finer than the full-size one, with the same origin.
   */
  constructor(device, texture, rect, scale = [1, 1]) {
    this.device = device;
    this.texture = texture;
    this.rect = rect;
    this.scale = scale;
    /** Nothing outside it is touched. */
    this.clip = rect;
  }

  /**
   * A clear canvas on a borrowed texture.
   * @param {Box} rect
   * @param {{scale?: number[], format?: Format, color?: number[], exact?: boolean}} options
   */
  scratch(rect = this.clip, { scale = [1, 1], format = "deep", color = CLEAR, exact = false } = {}) {
    const { device } = this,
      { gl } = device,
      step = exact ? 1 : SIZE_STEP;
    const [width, height] = sizeOf(rect).map((side) =>
      Math.min(Math.ceil(Math.max(side, 1) / step) * step, device.largestSide),
    );
    const canvas = new Canvas(device, device.borrow(width, height, format), rect, scale);
    gl.bindFramebuffer(gl.FRAMEBUFFER, canvas.texture.framebuffer);
    gl.scissor(0, 0, width, height);
    gl.clearColor(color[0], color[1], color[2], color[3]);
    gl.clear(gl.COLOR_BUFFER_BIT);
    return canvas;
  }

  /** After its last reader. */
  release() {
    this.device.giveBack(this.texture);
  }

  /** The same texture, seen otherwise. @param {Partial<Canvas>} changes @returns {Canvas} */
  with(changes) {
    return Object.assign(new Canvas(this.device, this.texture, this.rect), this, changes);
  }

  /** @param {Box} rect */
  clipped(rect) {
    return this.with({ clip: intersection(this.clip, rect) });
  }

  /** The same pixels, on a grid in which they have larger coordinates. @param {number} x @param {number} y */
  shifted(x, y) {
    return this.with({ rect: moved(this.rect, x, y), clip: moved(this.clip, x, y) });
  }

  /**
   * `gl_FragCoord.xy * lookup.xy + lookup.zw` is this pixel's UV in an image, which is moved by a fraction.
   * @param {Canvas} image @param {number[]} fraction
   */
  lookup(image, [x, y]) {
    const across = image.scale[0] / this.scale[0],
      down = image.scale[1] / this.scale[1],
      { width, height } = image.texture;
    return [
      across / width,
      down / height,
      ((this.rect[0] - x) * across - image.rect[0]) / width,
      1 - ((this.rect[1] + this.texture.height - y) * down - image.rect[1]) / height,
    ];
  }

  /** In UV, the centres of the outermost texels of a part. */
  limits(part = this.rect) {
    const [x0, y0, x1, y1] = moved(part, -this.rect[0], -this.rect[1]),
      { width, height } = this.texture;
    return [(x0 + 0.5) / width, 1 - (y1 - 0.5) / height, (x1 - 0.5) / width, 1 - (y0 + 0.5) / height];
  }

  /** The uniforms by which a shader reads an image. @param {Canvas} image @param {string} name @returns {Uniforms} */
  reading(image, name, fraction = [0, 0]) {
    const smooth = fraction.some(Boolean) || image.scale.some((each, axis) => each !== this.scale[axis]);
    const prefix = name === "uImage" ? "u" : name;
    return {
      [name]: { texture: image.texture, smooth },
      [`${prefix}Lookup`]: this.lookup(image, fraction),
      [`${prefix}Limits`]: image.limits(),
    };
  }

  /** @param {Canvas} image @param {string | Factors} blend */
  drawImage(image, blend, fraction = [0, 0]) {
    const own = image.scale.every((each, axis) => each === this.scale[axis]) ? this.clipped(image.rect) : this;
    own.draw({ fragment: "scaled.frag" }, this.reading(image, "uImage", fraction), blend);
  }

  /**
   * Covers the clip, or draws vertices. With a mode that reads what is below, these must not overlap.
   * @param {Shader} shader @param {Uniforms} uniforms @param {string | Factors} blend @param {Vertices} [vertices]
   */
  draw(shader, uniforms, blend = null, vertices) {
    if (isEmpty(this.clip) || vertices?.data?.length === 0) return;
    const {
        device,
        texture,
        rect: [x, y],
        clip,
      } = this,
      { gl } = device,
      side = Math.max(texture.width, texture.height);
    const factors = typeof blend === "string" ? this.blending[blend] : blend;
    uniforms = { ...uniforms, uCanvas: [x, y, texture.width, texture.height], uViewport: [x, y, 2 / side] };
    const below = factors === undefined ? this.scratch(clip, { format: texture.format }) : null;
    if (below) {
      below.drawImage(this.with({ scale: below.scale }), null);
      shader = { ...shader, defines: [...(shader.defines ?? []), `READ_BELOW blend_${blend}`] };
      uniforms.uBelow = { texture: below.texture };
      uniforms.uBelowShift = [x - clip[0], clip[1] + below.texture.height - y - texture.height];
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, texture.framebuffer);
    gl.viewport(0, texture.height - side, side, side);
    gl.scissor(clip[0] - x, y + texture.height - clip[3], clip[2] - clip[0], clip[3] - clip[1]);
    device.draw(shader, uniforms, factors ?? null, vertices);
    below?.release();
  }
}

/** The names whose values are true. @type {(switches: Record<string, unknown>) => string[]} */
export const switchedOn = (switches) => Object.keys(switches).filter((name) => switches[name]);

/** The uniforms of plane.glsl. @type {(matrix: number[]) => Uniforms} */
export const planeUniforms = (matrix) => ({ uAxes: matrix.slice(0, 4), uOrigin: matrix.slice(4) });

/** For rects.vert. @type {(box: Box) => Vertices} */
export const rectangle = (box) => ({ layout: { aRect: 4 }, data: new Float32Array(box), corners: 4 });
