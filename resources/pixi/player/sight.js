// Finds the part of a layer that can show in a frame, so that entities elsewhere cost next to nothing.

import { EVERYWHERE, boxThrough, grown, inverted } from "./geometry.js";

/** @import { Box } from "./geometry.js" */
/** @import { Chain, Layer, Look } from "./model.js" */
/** @import { Lens } from "./projection.js" */

/** In the frame's pixels. Pictures glide by a fraction, and are drawn on whole texels. */
const MARGIN = 8;

/**
 * Art outside this box of the layer changes no pixel.
 * @param {Layer} layer @param {Lens} lens @param {Chain[]} defocus
 * @param {{frame: Box, anchor: Lens, looks: Look[]}} view `anchor` is the lens of the looks' filters.
 * @returns {Box}
 */
export function sightOf(layer, lens, defocus, { frame, anchor, looks }) {
  let box = boxThrough(inverted(anchor.matrix), grown(frame, MARGIN));
  for (const { filters } of looks) box = widened(box, filters);
  box = boxThrough(inverted(lens.matrix), boxThrough(anchor.matrix, box));
  if (layer.defocus !== null && lens.blur) box = widened(box, defocus[layer.defocus], lens.blur + 1);
  return widened(box, layer.filters).map((edge, side) => (layer.repeat[side % 2] ? EVERYWHERE[side] : edge));
}

/** All that a chain may read for a box. @param {Box} box @param {Chain | null} chain @param {number} times Its padding. */
function widened(box, chain, times = 1) {
  if (!chain) return box;
  if (chain.mirrors.length || chain.rays.length) return EVERYWHERE;
  const margins = chain.lists.flatMap(({ passes }) => passes.map(({ frame }) => frame ?? 0));
  return grown(box, Math.max(chain.padding * times, ...margins));
}
