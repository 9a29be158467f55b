// Works out, for one frame, where all of a layer stands and in what order it is drawn.

import { boundsOf } from "./draw/bounds.js";
import {
  EVERYWHERE,
  IDENTITY,
  NO_BOX,
  RADIANS,
  boxThrough,
  grown,
  intersection,
  meet,
  multiplied,
} from "./geometry.js";

/** @import { Affine, Box } from "./geometry.js" */
/** @import { Guest, GuestArt } from "./guests.js" */
/** @import { Art, Entity, Group, Layer, Light, Occluder } from "./model.js" */
/** @import { Lens } from "./projection.js" */
/**
 * @typedef {object} Item One thing to draw.
 * @property {Art | GuestArt | GroupArt} art
 * @property {Affine} matrix Into the layer.
 * @property {number[]} color Premultiplied, without the layer's.
 * @property {Box} box In the layer.
 * @property {number} emission
 * @property {PlacedLight} [light] Of a glow.
 */
/** @typedef {{kind: "group", blend: string, group: Group, items: Item[], frame: Box}} GroupArt */
/** @typedef {{light: Light, layer: PlacedLayer, matrix: Affine, color: number[]}} PlacedLight */
/** @typedef {{occluder: Occluder, layer: Layer, matrix: Affine, tiled: boolean, only?: Light}} PlacedOccluder */

/** @param {number[]} tint @param {number} alpha */
export function premultiplied(tint, alpha) {
  const share = (tint[3] ?? 1) * alpha;
  return [tint[0] * share, tint[1] * share, tint[2] * share, share];
}

/** @type {(a: number[], b: number[]) => number[]} */
export const tinted = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]];

/** From an entity's space to its parent's. @type {(entity: Entity) => Affine} */
export function localMatrix({ position, rotation, skew, scale }) {
  if (!rotation && !skew) return [scale[0], 0, 0, scale[1], position[0], position[1]];
  const across = rotation * RADIANS,
    down = (rotation + skew) * RADIANS;
  return [
    Math.cos(across) * scale[0],
    Math.sin(across) * scale[0],
    -Math.sin(down) * scale[1],
    Math.cos(down) * scale[1],
    position[0],
    position[1],
  ];
}

/** @param {{box: Box}[]} items @returns {Box} */
export function boxAround(items) {
  let [left, top, right, bottom] = NO_BOX;
  for (const { box } of items) {
    left = Math.min(left, box[0]);
    top = Math.min(top, box[1]);
    right = Math.max(right, box[2]);
    bottom = Math.max(bottom, box[3]);
  }
  return [left, top, right, bottom];
}

/** An entity's z-index may lie between two keys. @param {Entity | Guest} member */
const zIndexOf = (member) => ("art" in member ? Math.round(member.zIndex) : member.zIndex);

/** @type {(a: Entity | Guest, b: Entity | Guest) => number} */
const byOrder = (a, b) => a.depth - b.depth || zIndexOf(a) - zIndexOf(b);

/** False only if all that it does is to draw outside `sight`. @type {(node: Entity, outer: Affine, sight: Box) => boolean} */
function matters(node, outer, sight) {
  if (!node.visible) return false;
  if (node.children.length || node.light || node.occluder || node.group || node.isMask) return true;
  const matrix = multiplied(outer, localMatrix(node)),
    place = [matrix[4], matrix[5], matrix[4], matrix[5]];
  return meet(place, sight) || node.art.some((art) => meet(boundsOf(art, matrix, null), sight));
}

/** A layer at one moment. */
export class PlacedLayer {
  /** Back to front. @type {Item[]} */
  items = [];
  /** @type {PlacedLight[]} */
  lights = [];
  /** @type {PlacedOccluder[]} */
  occluders = [];
  /** What each entity that serves as a mask draws. @type {Map<string, Item[]>} */
  masks = new Map();

  /**
   * @param {Layer} layer @param {Lens} lens
   * @param {Box} sight Art elsewhere may be left out.
   * @param {Guest[]} guests The game's own objects.
   */
  constructor(layer, lens, sight, guests, alpha = 1) {
    this.layer = layer;
    this.lens = lens;
    this.tint = premultiplied(layer.tint, layer.alpha * lens.opacity * alpha);
    const nodes = layer.nodes.filter((node) => matters(node, IDENTITY, sight)),
      members = [...(layer.ySort ? nodes : nodes.sort(byOrder)), ...guests];
    if (layer.ySort) members.sort((a, b) => byOrder(a, b) || a.position[1] - b.position[1]);
    for (const member of members) {
      if ("art" in member) this.#place(member, IDENTITY, [1, 1, 1, 1], sight, this.items);
      else if (member.item) this.items.push(member.item);
    }
    for (const { occluder, matrix } of guests)
      if (occluder) this.occluders.push({ occluder, layer, matrix, tiled: false });
  }

  /** @param {Entity} node @param {Affine} outer @param {number[]} inherited @param {Box} sight @param {Item[]} into */
  #place(node, outer, inherited, sight, into) {
    const matrix = multiplied(outer, localMatrix(node)),
      color = tinted(inherited, premultiplied(node.tint, node.alpha));
    const { layer } = this,
      { group, emission } = node;
    if (node.isMask) this.masks.set(node.id, (into = []));
    const light = node.light ? { light: node.light, layer: this, matrix, color } : undefined;
    if (light) {
      this.lights.push(light);
      for (const occluder of light.light.occluders)
        this.occluders.push({ occluder, layer, matrix, tiled: false, only: light.light });
    }
    if (node.occluder) {
      this.occluders.push({
        occluder: node.occluder,
        layer,
        matrix,
        tiled: node.art.some(({ kind }) => kind === "tiles"),
      });
    }

    const items = group ? [] : into;
    for (const art of node.art)
      items.push({ art, matrix, color, emission, light, box: boundsOf(art, matrix, node.light) });
    // A group's frame is the box around all that it holds, and a mask is drawn where its users are.
    if (group || node.isMask) sight = EVERYWHERE;
    if (node.children.length)
      for (const child of node.children.filter((child) => matters(child, matrix, sight)).sort(byOrder))
        this.#place(child, matrix, color, sight, items);
    if (!group) return;
    const frame = boxAround(items);
    let box =
      group.filters?.mirrors.length || group.filters?.rays.length
        ? EVERYWHERE
        : grown(frame, group.filters?.padding ?? 0);
    if (group.clip) box = intersection(box, boxThrough(matrix, group.clip));
    into.push({ art: { kind: "group", blend: group.blend, group, items, frame }, matrix, color, emission: 0, box });
  }
}
