/** @typedef {number[]} Affine `[a, b, c, d, tx, ty]` */
/** @typedef {number[]} Box Left, top, right and bottom. A `Box` of whole pixels is called a rect. */

export const IDENTITY = [1, 0, 0, 1, 0, 0];
export const UNIT_BOX = [0, 0, 1, 1];
export const NO_BOX = [Infinity, Infinity, -Infinity, -Infinity];
export const EVERYWHERE = [-1e9, -1e9, 1e9, 1e9];
export const RADIANS = Math.PI / 180;

/** `inner` first, then `outer`. @type {(outer: Affine, inner: Affine) => Affine} */
export function multiplied(outer, inner) {
  const a = outer[0],
    b = outer[1],
    c = outer[2],
    d = outer[3];
  return [
    a * inner[0] + c * inner[1],
    b * inner[0] + d * inner[1],
    a * inner[2] + c * inner[3],
    b * inner[2] + d * inner[3],
    a * inner[4] + c * inner[5] + outer[4],
    b * inner[4] + d * inner[5] + outer[5],
  ];
}

/** @type {(matrix: Affine) => number} */
export const determinant = (matrix) => matrix[0] * matrix[3] - matrix[1] * matrix[2];

/** @type {(matrix: Affine) => Affine} */
export function inverted(matrix) {
  const [a, b, c, d, x, y] = matrix,
    size = determinant(matrix);
  return [d, -b, -c, a, c * y - d * x, b * x - a * y].map((each) => each / size);
}

/** @type {(matrix: Affine, x: number, y: number) => Affine} */
export const shifted = ([a, b, c, d, tx, ty], x, y) => [a, b, c, d, tx + x, ty + y];

/** @type {(scale: number[]) => Affine} */
export const scaling = ([across, down]) => [across, 0, 0, down, 0, 0];

/** How much longer each axis gets. @type {(matrix: Affine) => number[]} */
export const stretch = ([a, b, c, d]) => [Math.hypot(a, b), Math.hypot(c, d)];

/** @type {(matrix: Affine, x: number, y: number) => number[]} */
export const pointThrough = (m, x, y) => [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];

/** @type {(matrix: Affine, box: Box) => Box} */
export function boxThrough(m, box) {
  if (box[0] > box[2]) return NO_BOX;
  const wide = (box[2] - box[0]) / 2,
    high = (box[3] - box[1]) / 2,
    across = box[0] + wide,
    down = box[1] + high;
  const x = m[0] * across + m[2] * down + m[4],
    y = m[1] * across + m[3] * down + m[5];
  const width = Math.abs(m[0]) * wide + Math.abs(m[2]) * high,
    height = Math.abs(m[1]) * wide + Math.abs(m[3]) * high;
  return [x - width, y - height, x + width, y + height];
}

/** @type {(box: Box, across: number, down?: number) => Box} */
export const grown = ([x0, y0, x1, y1], across, down = across) => [x0 - across, y0 - down, x1 + across, y1 + down];

/** @type {(box: Box, x: number, y: number) => Box} */
export const moved = ([x0, y0, x1, y1], x, y) => [x0 + x, y0 + y, x1 + x, y1 + y];

/** @type {(a: Box, b: Box) => Box} */
export const intersection = (a, b) => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

/** @type {(a: Box, b: Box) => Box} */
export const union = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];

/** @type {(a: Box, b: Box) => boolean} */
export const meet = (a, b) => a[0] <= b[2] && a[2] >= b[0] && a[1] <= b[3] && a[3] >= b[1];

/** @type {(box: Box) => boolean} */
export const isEmpty = (box) => !(box[0] < box[2] && box[1] < box[3]);

/** @type {(box: Box) => number[]} */
export const sizeOf = ([x0, y0, x1, y1]) => [x1 - x0, y1 - y0];

/** The pixels that cover a box, on a grid that is finer by `scale`. @type {(box: Box, scale?: number[]) => Box} */
export const covering = (box, scale = [1, 1]) =>
  box.map((edge, side) =>
    side < 2 ? Math.floor(edge * scale[side] + 1e-3) : Math.ceil(edge * scale[side - 2] - 1e-3),
  );

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Never negative. @type {(value: number, period: number) => number} */
export const modulo = (value, period) => value - Math.floor(value / period) * period;

const MOST_COPIES = 4096;

/**
 * The shifts at which copies of a box reach into an area, in drawing order. A step of 0 does not repeat.
 * @type {(box: Box, steps: number[], area: Box) => number[][]}
 */
export function copiesWithin(box, steps, area) {
  if (box[0] > box[2]) return [];
  const [xs, ys] = steps.map((step, axis) => {
    const low = area[axis] - box[axis + 2],
      high = area[axis + 2] - box[axis];
    if (!step) return low <= 0 && high >= 0 ? [0] : [];
    const first = Math.ceil(low / step),
      length = Math.min(Math.floor(high / step) - first + 1, MOST_COPIES);
    return Array.from({ length }, (_, index) => (first + index) * step);
  });
  return ys.slice(0, MOST_COPIES / xs.length).flatMap((y) => xs.map((x) => [x, y]));
}
