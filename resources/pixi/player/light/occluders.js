import { aroundPoints } from "../draw/bounds.js";
import { boxThrough, copiesWithin, determinant, grown, meet, moved, shifted, union } from "../geometry.js";
import { LONGEST_SUN_SHADOW, findCasters, sunSpread } from "./casters.js";

/** @import { Box } from "../geometry.js" */
/** @import { Layer, Light, Occluder } from "../model.js" */
/** @import { PlacedOccluder } from "../placing.js" */
/** @import { Source } from "./casters.js" */
/** @typedef {ReturnType<typeof findCasters>} Casters */

/** @type {WeakMap<Occluder["outlines"], {id: number, box: Box, edges: number[][]}>} */
const shapes = new WeakMap();
let shapeCount = 0;

/** Finds what shades each light. An answer is kept while the light and the occluders near it stand still. */
export class Shadows {
  /** @type {Map<string, Casters>} */
  #now = new Map();
  /** @type {Map<string, Casters>} */
  #before = new Map();
  /** @type {(PlacedOccluder & {box: Box})[]} */
  #occluders = [];
  /** How many answers were worked out in this frame. */
  built = 0;

  /** Before each frame. @param {PlacedOccluder[]} occluders */
  begin(occluders) {
    [this.#before, this.#now, this.built] = [this.#now, new Map(), 0];
    this.#occluders = occluders.map((placed) => {
      const matrix = shifted(placed.matrix, placed.layer.offset[0], placed.layer.offset[1]);
      return { ...placed, matrix, box: boxThrough(matrix, shapeOf(placed.occluder).box) };
    });
  }

  /** For an eye of a light, at a point of its layer. @param {Light} light @param {Layer} layer @param {number[]} eye @param {Source} source */
  casters(light, layer, eye, source) {
    const x = eye[0] + layer.offset[0],
      y = eye[1] + layer.offset[1],
      found = [];
    for (const { occluder, matrix, box, tiled, only, layer: own } of this.#occluders) {
      if (own.plane !== layer.plane || (only && only !== light)) continue;
      const reach = reachOf(source, occluder),
        steps = occluder.repeats ? own.repeat : [0, 0];
      const copies = copiesWithin(moved(box, -x, -y), steps, reach).map(([across, down]) =>
        shifted(matrix, across - x, down - y),
      );
      // The copies of a tile map join up, and others stand apart.
      for (const matrices of tiled && copies.length ? [copies] : copies.map((copy) => [copy]))
        found.push({ occluder, matrices, reach, tiled });
    }
    const key = `${Object.values(source)} ${found.map(({ occluder, matrices }) => [shapeOf(occluder).id, occluder.height, matrices])}`;
    let casters = this.#now.get(key) ?? this.#before.get(key);
    if (!casters) {
      casters = findCasters(
        found.map(outlineOf).filter(({ edges }) => edges.length),
        source,
      );
      this.built++;
    }
    this.#now.set(key, casters);
    return casters;
  }
}

/** From the eye: an occluder outside this box changes nothing. @type {(source: Source, occluder: Occluder) => Box} */
function reachOf(source, { height }) {
  const { radius, softness, slant } = source,
    around = grown([0, 0, 0, 0], radius + softness);
  if (!slant) return around;
  const steepness = Math.hypot(...slant),
    length = Math.min((height ?? Infinity) * steepness, LONGEST_SUN_SHADOW);
  const [x, y] = slant.map((each) => (-each * length) / steepness);
  return union(around, grown(moved(around, x, y), 2 * length * sunSpread(source)));
}

/** @param {{occluder: Occluder, matrices: number[][], reach: Box, tiled: boolean}} found */
function outlineOf({ occluder, matrices, reach, tiled }) {
  const { edges: own, box } = shapeOf(occluder),
    edges = [];
  for (const matrix of matrices) {
    const [a, b, c, d, x, y] = matrix,
      mirrored = determinant(matrix) < 0;
    for (const [u0, v0, u1, v1] of own) {
      const x0 = a * u0 + c * v0 + x,
        y0 = b * u0 + d * v0 + y,
        x1 = a * u1 + c * v1 + x,
        y1 = b * u1 + d * v1 + y;
      if (tiled && !meet([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)], reach)) continue;
      edges.push(mirrored ? [x1, y1, x0, y0] : [x0, y0, x1, y1]);
    }
  }
  const solid =
    occluder.rule === "wall" && own.length > 1 && !tiled && !meet(boxThrough(matrices[0], box), [0, 0, 0, 0]);
  return { edges, solid, rule: occluder.rule, height: occluder.height ?? Infinity };
}

/** @param {Occluder} occluder */
function shapeOf(occluder) {
  let shape = shapes.get(occluder.outlines);
  if (!shape) {
    const edges = occluder.outlines.flatMap((points) =>
      points.length === 2
        ? [points.flat()]
        : points.map((point, index) => [...point, ...points[(index + 1) % points.length]]),
    );
    shapes.set(occluder.outlines, (shape = { id: shapeCount++, edges, box: aroundPoints(occluder.outlines.flat(2)) }));
  }
  return shape;
}
