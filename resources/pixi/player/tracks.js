import { modulo } from "./geometry.js";

/** @import { Frame, Track, Tracks } from "./model.js" */

/** Past `end`, the time comes round to `loop`. @type {(time: number, end: number, loop: number | null) => number} */
export const folded = (time, end, loop) =>
  time < end || loop === null || end <= loop ? time : loop + modulo(time - loop, end - loop);

/** @type {(track: Track, time: number) => number[]} */
export function valuesAt({ keys, loop }, time) {
  time = folded(Math.max(time, 0), keys[keys.length - 1][0], loop);
  let before = 0,
    after = keys.length;
  while (after - before > 1) {
    const middle = (before + after) >> 1;
    if (keys[middle][0] <= time) before = middle;
    else after = middle;
  }
  const from = keys[before],
    to = keys[after] ?? from,
    share = to === from ? 0 : (time - from[0]) / (to[0] - from[0]);
  return from.slice(1).map((value, lane) => value + (to[lane + 1] - value) * share);
}

/** Writes each track's value into its field. @type {(thing: {tracks: Tracks} & Record<string, any>, time: number) => void} */
export function animate(thing, time) {
  for (const field in thing.tracks) thing[field] = shaped(valuesAt(thing.tracks[field], time).reverse(), thing[field]);
}

/** Takes as many numbers from the end as a value has, and nests them alike. @type {(numbers: number[], like: any) => any} */
const shaped = (numbers, like) => (Array.isArray(like) ? like.map((part) => shaped(numbers, part)) : numbers.pop());

/** @type {(frames: Frame[], time: number, once?: boolean) => Frame} */
export function frameAt(frames, time, once = false) {
  const last = frames[frames.length - 1];
  if (frames.length === 1) return last;
  const within = once ? time + 1e-7 : modulo(time + 1e-7, last.until);
  return frames.find(({ until }) => until > within) ?? last;
}
