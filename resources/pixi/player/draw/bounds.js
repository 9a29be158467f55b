import { NO_BOX, boxThrough, grown, moved, multiplied, stretch, union } from "../geometry.js";

/** @import { Affine, Box } from "../geometry.js" */
/** @import { Art, Frame, Light, TileArt } from "../model.js" */

export const CELLS_IN_CHUNK = 64;
/** @type {WeakMap<Art, Box>} */
const ownBounds = new WeakMap();
/** @type {WeakMap<TileArt, Box[]>} */
const chunkBounds = new WeakMap();

/** What some art may draw on under a matrix. A glow has a light. @type {(art: Art, matrix: Affine, light: Light | null) => Box} */
export function boundsOf(art, matrix, light) {
  if (art.kind === "glow") {
    const reach = light ? light.radius + Math.hypot(...light.span) * Math.max(...stretch(matrix)) : -1;
    return grown([matrix[4], matrix[5], matrix[4], matrix[5]], reach);
  }
  let box = ownBounds.get(art);
  if (!box) {
    if (art.kind === "sprite") box = around(art.frames);
    else if (art.kind === "tiles") box = chunksOf(art).reduce(union, NO_BOX);
    else if (art.kind === "mesh") box = aroundPoints(art.positions);
    else box = art.kind === "patch" ? art.box : art.bounds;
    if (!(art.kind === "mesh" && art.tracks.positions)) ownBounds.set(art, box);
  }
  return boxThrough(matrix, box);
}

/** The box around each stretch of `CELLS_IN_CHUNK` cells. @param {TileArt} art */
export function chunksOf(art) {
  let chunks = chunkBounds.get(art);
  if (!chunks) {
    const boxes = art.tiles.map(({ frames }) => around(frames));
    chunks = Array(Math.ceil(art.cells.length / CELLS_IN_CHUNK)).fill(NO_BOX);
    for (let cell = 0; cell < art.cells.length; cell++) {
      const chunk = Math.floor(cell / CELLS_IN_CHUNK);
      chunks[chunk] = union(chunks[chunk], moved(boxes[art.cells[cell]], art.x[cell], art.y[cell]));
    }
    chunkBounds.set(art, chunks);
  }
  return chunks;
}

/** From the unit square to a frame's place. @type {(frame: Frame) => Affine} */
export const placementOf = ({ matrix, region }) => multiplied(matrix, [region[2], 0, 0, region[3], 0, 0]);

/** @type {(numbers: number[]) => Box} */
export function aroundPoints(numbers) {
  let box = NO_BOX;
  for (let at = 0; at < numbers.length; at += 2)
    box = union(box, [numbers[at], numbers[at + 1], numbers[at], numbers[at + 1]]);
  return box;
}

/** @type {(frames: Frame[]) => Box} */
const around = (frames) => frames.map((frame) => boxThrough(placementOf(frame), [0, 0, 1, 1])).reduce(union, NO_BOX);
