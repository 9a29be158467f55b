// Works out, for one frame, where all of a layer stands and in what order it is drawn.

import { boundsOf } from "./draw/bounds.js";
import { IDENTITY, NO_BOX, RADIANS, boxThrough, grown, intersection, multiplied, union } from "./geometry.js";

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

/** @type {(tint: number[], alpha: number) => number[]} */
export const premultiplied = ([red, green, blue, own = 1], alpha) =>
  [red, green, blue, 1].map((each) => each * own * alpha);

/** @type {(a: number[], b: number[]) => number[]} */
export const tinted = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]];

/** From an entity's space to its parent's. @type {(entity: Entity) => Affine} */
export function localMatrix({ position, rotation, skew, scale }) {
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

/** @type {(items: {box: Box}[]) => Box} */
export const boxAround = (items) => items.reduce((box, item) => union(box, item.box), NO_BOX);

/** An entity's z-index may lie between two keys. @param {Entity | Guest} member */
const zIndexOf = (member) => ("art" in member ? Math.round(member.zIndex) : member.zIndex);

/** @type {(a: Entity | Guest, b: Entity | Guest) => number} */
const byOrder = (a, b) => a.depth - b.depth || zIndexOf(a) - zIndexOf(b);

/** @type {(siblings: Entity[]) => Entity[]} */
const inOrder = (siblings) => (siblings.length > 1 ? [...siblings].sort(byOrder) : siblings);

/** A layer at one moment. */
export class PlacedLayer {
  /** Back to front. @type {Item[]} */
  items = [];
  /** @type {PlacedLight[]} */
  lights = [];
  /** @type {PlacedOccluder[]} */
  occluders = [];
  /** By the id of each entity that is shown. @type {Map<string, Affine>} */
  matrices = new Map();
  /** What each entity that serves as a mask draws. @type {Map<string, Item[]>} */
  masks = new Map();

  /**
   * @param {Layer} layer @param {Lens} lens
   * @param {Guest[]} guests The game's own objects.
   */
  constructor(layer, lens, guests, alpha = 1) {
    this.layer = layer;
    this.lens = lens;
    this.tint = premultiplied(layer.tint, layer.alpha * lens.opacity * alpha);
    const members = [...(layer.ySort ? layer.nodes : inOrder(layer.nodes)), ...guests];
    if (layer.ySort) members.sort((a, b) => byOrder(a, b) || a.position[1] - b.position[1]);
    for (const member of members) {
      if ("art" in member) this.#place(member, IDENTITY, [1, 1, 1, 1], this.items);
      else if (member.item) this.items.push(member.item);
    }
    for (const { occluder, matrix } of guests)
      if (occluder) this.occluders.push({ occluder, layer, matrix, tiled: false });
  }

  /** @param {Entity} node @param {Affine} outer @param {number[]} inherited @param {Item[]} into */
  #place(node, outer, inherited, into) {
    if (!node.visible) return;
    const matrix = multiplied(outer, localMatrix(node)),
      color = tinted(inherited, premultiplied(node.tint, node.alpha));
    const { layer } = this,
      { group, emission } = node;
    this.matrices.set(node.id, matrix);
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
    for (const child of inOrder(node.children)) this.#place(child, matrix, color, items);
    if (!group) return;
    const frame = boxAround(items);
    let box =
      group.filters?.mirrors.length || group.filters?.rays.length
        ? [-1e9, -1e9, 1e9, 1e9]
        : grown(frame, group.filters?.padding ?? 0);
    if (group.clip) box = intersection(box, boxThrough(matrix, group.clip));
    into.push({ art: { kind: "group", blend: group.blend, group, items, frame }, matrix, color, emission: 0, box });
  }
}
