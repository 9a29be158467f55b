// Chooses the edges that shade a light, as the editor does. light/shadow.vert makes shadows of them.
//
// Only one side of an outline counts: where a ray leaves it or, if it shades its own face, where a ray first meets
// it. An outline that a ray can enter again is drawn between two counts of its winding number, which spare its face.

import { clamp } from "../geometry.js";

/**
 * @typedef {object} Outline As one eye sees it.
 * @property {number[][]} edges Both ends of each, clockwise, from the eye.
 * @property {Rule} rule
 * @property {boolean} solid It is a closed wall and the eye is outside, so only its near edges matter.
 * @property {number} height
 */
/**
 * @typedef {object} Source
 * @property {number} radius
 * @property {number} softness
 * @property {number} height
 * @property {number[] | null} slant A sun's shadow for each pixel of height.
 */
/** @typedef {import("../model.js").Occluder["rule"]} Rule */
/** @typedef {ReturnType<typeof measured>[number]} Edge */

export const CASTER = { aEdge: 4, aWinding: 1, aSoftness: 1, aLength: 3 };
export const LONGEST_SUN_SHADOW = 8192;
const NEVER_ENDS = 1e6;
const ALL_ROUND = 2;
const EDGE_ON = 1e-9;
// In pixels: an eye this near to an outline is on it, and counts as standing so far outside.
const TOUCHING = 1e-4;
const STEP_BACK = 0.01;

/** The sine of half the angle that a sun fills. @type {(sun: Source) => number} */
export const sunSpread = ({ softness }) => Math.min(softness / 400, 0.5);

/**
 * The records of `CASTER` in drawing order, and the edges among them that cast a shadow.
 * @param {Outline[]} outlines @param {Source} source
 */
export function findCasters(outlines, source) {
  const { slant } = source,
    reach = source.radius + (slant ? 0 : source.softness);
  const seen = outlines.map(({ edges, rule, solid, height }) => {
    const all = measuredFromOutside(edges, reach),
      list = solid && !slant ? all.filter(({ inward }) => inward <= 0) : all;
    const inside = !solid && isInside(all),
      entering = rule === (inside ? "traced" : "wall");
    return { list, inside, rule, height, way: entering ? -1 : 1 };
  });
  // A source that reached through a wall would shine on its far side.
  let { softness } = source;
  for (const { list, way } of seen) {
    for (const edge of list) if (edge.near && way * edge.inward > EDGE_ON) softness = Math.min(softness, edge.distance);
  }
  /** @type {number[][]} */
  const plain = [],
    spared = [],
    walls = [];
  for (const { list, way, inside, rule, height } of seen) {
    const shadows = slant
      ? underSun(list, rule, height, source, slant)
      : underPoint(list, way, height, softness, source);
    for (const shadow of shadows) walls.push(shadow.slice(0, 4));
    if (rule === "wall" || rule === "convex" || !shadows.length) {
      for (const shadow of shadows) plain.push(shadow);
      continue;
    }
    const counted = list.filter((edge) => edge.near && Math.abs(edge.inward) > EDGE_ON);
    const faces = (/** @type {number} */ sign) => [
      ...counted.map((edge) => [...turned(edge, edge.inward), -sign * Math.sign(edge.inward), 0, 0, 0, NEVER_ENDS]),
      ...(inside ? [[...list[0].ends, sign * ALL_ROUND, 0, 0, 0, NEVER_ENDS]] : []),
    ];
    spared.push([faces(1), shadows, faces(-1)].flat(2));
  }
  const ending = Boolean(slant) || seen.some(({ height }) => height < source.height);
  return { data: new Float32Array([plain, spared].flat(2)), walls, ending };
}

/**
 * An edge seen end on hides nothing. A wall of two points has no outside, so a light on it shines both ways.
 * @param {number[][]} edges @param {number} reach
 */
function measuredFromOutside(edges, reach) {
  const all = measured(edges, reach);
  const touched = edges.filter((_, index) => edges.length > 1 && all[index].distance < TOUCHING);
  if (!touched.length) return all;
  const shift = [0, 0];
  for (const [x0, y0, x1, y1] of touched) {
    const share = STEP_BACK / (Math.hypot(x1 - x0, y1 - y0) || 1e-150);
    shift[0] -= (y1 - y0) * share;
    shift[1] += (x1 - x0) * share;
  }
  const moved = edges.map((ends) => ends.map((each, index) => each + shift[index % 2]));
  return measured(moved, reach);
}

/** @param {number[][]} edges @param {number} reach */
function measured(edges, reach) {
  return edges.map(([x0, y0, x1, y1]) => {
    const length = Math.hypot(x1 - x0, y1 - y0) || 1e-150;
    const alongX = (x1 - x0) / length,
      alongY = (y1 - y0) / length;
    const before = x0 * alongX + y0 * alongY,
      inward = x0 * alongY - y0 * alongX;
    const distance = Math.hypot(Math.max(before, -before - length, 0), inward);
    // A far longer edge would be too much for the shader's numbers.
    const [from, to] = length > 64 * reach ? [-2, 2].map((end) => clamp(end * reach - before, 0, length)) : [0, length];
    const ends = [x0 + alongX * from, y0 + alongY * from, x0 + alongX * to, y0 + alongY * to];
    return { ends, inward, distance, near: distance < reach };
  });
}

/** The nearest edge tells inside from outside; at a corner, the one seen more squarely. @param {Edge[]} list */
function isInside(list) {
  const nearest = list.reduce((best, edge) => {
    const nearer = best.distance - edge.distance;
    return nearer > 1e-7 || (nearer > -1e-7 && Math.abs(edge.inward) > Math.abs(best.inward)) ? edge : best;
  });
  return nearest.inward > EDGE_ON;
}

/** @type {(edge: Edge, way: number) => number[]} */
const turned = ({ ends }, way) => (way < 0 ? [ends[2], ends[3], ends[0], ends[1]] : ends);

/** @type {(list: Edge[], way: number, height: number, softness: number, source: Source) => number[][]} */
function underPoint(list, way, height, softness, source) {
  const stretch = height < source.height ? height / (source.height - height) : NEVER_ENDS;
  // Part of the source sees the other side of an edge that is nearly edge-on.
  return list
    .filter(({ near, inward, distance }) => near && way * inward > EDGE_ON - (distance >= softness ? softness : 0))
    .map((edge) => [...turned(edge, way), 0, softness, 0, 0, stretch]);
}

/** @type {(list: Edge[], rule: Rule, height: number, sun: Source, slant: number[]) => number[][]} */
function underSun(list, rule, height, sun, slant) {
  const steepness = Math.hypot(...slant),
    [headingX, headingY] = slant.map((each) => each / steepness);
  const length = Math.min(height * steepness, LONGEST_SUN_SHADOW),
    spread = sunSpread(sun);
  const around = sun.radius + 2 * length * spread;
  return list.flatMap((edge) => {
    const [x0, y0, x1, y1] = edge.ends;
    const along = [x0 * headingX + y0 * headingY, x1 * headingX + y1 * headingY];
    const aside = [y0 * headingX - x0 * headingY, y1 * headingX - x1 * headingY];
    const facing = (aside[1] - aside[0]) / Math.hypot(x1 - x0, y1 - y0);
    const way = rule === "wall" && !(list.length === 1 && facing > 0) ? -1 : 1;
    const beside = Math.min(...aside) >= around || Math.max(...aside) <= -around;
    const beyond = Math.min(...along) >= sun.radius || Math.max(...along) + length <= -around;
    if (beside || beyond || length <= 0.01 || !(way * facing > EDGE_ON - spread)) return [];
    return [[...turned(edge, way), 0, length * spread, length * headingX, length * headingY, 0]];
  });
}
