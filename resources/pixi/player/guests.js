// The game's own PixiJS objects, as quads that are drawn among a layer's entities.

import { Matrix, Sprite, TexturePool } from "pixi.js";
import { onto } from "./draw/quads.js";
import {
  boxThrough,
  covering,
  grown,
  intersection,
  inverted,
  isEmpty,
  multiplied,
  shifted,
  sizeOf,
} from "./geometry.js";
import { premultiplied } from "./placing.js";

/** @import { Container, Texture, WebGLRenderer } from "pixi.js" */
/** @import { Affine, Box } from "./geometry.js" */
/** @import { Sampled } from "./gpu/program.js" */
/** @import { Item } from "./placing.js" */
/** @import { Occluder } from "./model.js" */
/** @typedef {{kind: "guest", blend: string, picture: Sampled, region: Box, relief?: import("./gpu/program.js").Uniforms}} GuestArt */
/** @typedef {{depth: number, zIndex: number, position: number[], item?: Item, occluder?: Occluder, matrix: Affine}} Guest */
/** @typedef {{size?: number[], points?: number[][], height?: number, selfShadow?: boolean}} GuestOccluder */
/**
 * @typedef {object} GuestFields What a game may set on its objects. They mean what they do in the editor.
 * @property {number} [emission]
 * @property {GuestOccluder} [occluder] In the object's own space. Give it a new one to change it.
 * @property {Texture} [normalMap] For a plain sprite. It is laid out as the image that the sprite's texture is cut from.
 * @property {{gloss?: number, flipGreen?: boolean}} [relief]
 */

/** Filters and blurred layers read a little past the frame. */
const MARGIN = 32;
const BLENDS = ["add", "multiply", "screen", "erase", "none"];
/** @type {WeakMap<GuestOccluder, Occluder>} */
const occluders = new WeakMap();

/** One frame's guests. A plain sprite is drawn from its own texture; PixiJS first renders any other object to one. */
export class Guests {
  /** @type {Texture[]} */
  #borrowed = [];

  /** @param {WebGLRenderer} renderer @param {Box} frame */
  constructor(renderer, frame) {
    this.renderer = renderer;
    this.frame = frame;
  }

  /** @param {Container} holder @param {string} layerBlend @param {Affine} toFrame From the layer. @returns {Guest[]} */
  of(holder, layerBlend, toFrame) {
    if (holder.sortableChildren) holder.sortChildren();
    return holder.children.flatMap((/** @type {Container & GuestFields} */ child) => {
      if (!child.visible || !child.renderable) return [];
      child.updateLocalTransform();
      const { a, b, c, d, tx, ty } = child.localTransform,
        local = [a, b, c, d, tx, ty];
      const plain =
        child instanceof Sprite && !child.children.length && !child.effects?.length && !child.texture.rotate;
      const quad = plain ? spriteQuad(child, local) : this.#rendered(child, local, toFrame);
      const guest = {
        depth: 0,
        zIndex: child.zIndex,
        position: [child.x, child.y],
        matrix: local,
        occluder: child.occluder && occluderOf(child.occluder),
      };
      if (!quad) return [guest];
      const { normalMap, relief: { gloss = 0, flipGreen = false } = {} } = child;
      const relief =
        plain && normalMap
          ? { uNormalMap: this.#sampled(normalMap), uGloss: gloss, uGreen: flipGreen ? 1 : -1 }
          : undefined;
      const { texture, matrix, color } = quad,
        { x0, y0, x2, y2 } = texture.uvs;
      const blend = BLENDS.includes(child.blendMode)
        ? child.blendMode
        : child.blendMode === "inherit"
          ? layerBlend
          : "alpha";
      /** @type {Item} */
      const item = {
        art: { kind: "guest", blend, picture: this.#sampled(texture), region: [x0, y0, x2, y2], relief },
        matrix,
        color,
        box: boxThrough(matrix, [0, 0, 1, 1]),
        emission: child.emission ?? 0,
      };
      return [{ ...guest, item }];
    });
  }

  /** After the frame is drawn. */
  release() {
    for (const texture of this.#borrowed) TexturePool.returnTexture(texture);
  }

  /** @param {Container} child @param {Affine} local @param {Affine} toFrame */
  #rendered(child, local, toFrame) {
    const { minX, minY, maxX, maxY } = child.getLocalBounds(),
      matrix = multiplied(toFrame, local);
    const padding = 1 + (child.filters ?? []).reduce((sum, filter) => sum + filter.padding, 0);
    const rect = covering(
      intersection(grown(boxThrough(matrix, [minX, minY, maxX, maxY]), padding), grown(this.frame, MARGIN)),
    );
    if (isEmpty(rect)) return null;
    const [width, height] = sizeOf(rect),
      texture = TexturePool.getOptimalTexture(width, height, 1, this.renderer.view.antialias);
    this.#borrowed.push(texture);
    const transform = new Matrix(...shifted(matrix, -rect[0], -rect[1]));
    this.renderer.render({ container: child, target: texture, transform, clear: true, clearColor: [0, 0, 0, 0] });
    return { texture, matrix: multiplied(inverted(toFrame), onto(rect)), color: [1, 1, 1, 1] };
  }

  /** @param {Texture} texture @returns {Sampled} */
  #sampled({ source }) {
    this.renderer.texture.bindSource(source);
    const handle = this.renderer.texture.getGlSource(source).texture;
    return {
      texture: { handle, width: source.pixelWidth, height: source.pixelHeight },
      smooth: source.scaleMode !== "nearest",
    };
  }
}

/** @param {GuestOccluder} given */
function occluderOf(given) {
  let occluder = occluders.get(given);
  if (!occluder) {
    const { size, points, height = null, selfShadow = false } = given;
    if (!size && !(points && points.length > 1)) throw new Error("Multiplane: an occluder needs a `size` or `points`");
    const [x, y] = (size ?? []).map((side) => side / 2);
    const corners = points ?? [
      [-x, -y],
      [x, -y],
      [x, y],
      [-x, y],
    ];
    const area = corners.reduce((sum, [u, v], at) => {
      const next = corners[(at + 1) % corners.length];
      return sum + u * next[1] - v * next[0];
    }, 0);
    const isWall = corners.length === 2 || (selfShadow && height === null);
    occluder = {
      outlines: [area < 0 ? [...corners].reverse() : corners],
      rule: isWall ? "wall" : points ? "concave" : "convex",
      height,
      repeats: true,
      tracks: {},
    };
    occluders.set(given, occluder);
  }
  return occluder;
}

/** @param {Sprite} sprite @param {Affine} local */
function spriteQuad({ texture, visualBounds: { minX, minY, maxX, maxY }, tint, alpha }, local) {
  const color = premultiplied(
    [16, 8, 0].map((shift) => ((tint >> shift) & 255) / 255),
    alpha,
  );
  return { texture, color, matrix: multiplied(local, onto([minX, minY, maxX, maxY])) };
}
