import { RADIANS, clamp, modulo, pointThrough, scaling, shifted } from "./geometry.js";

/** @import { Camera, Layer, LiveScene } from "./model.js" */
/**
 * @typedef {object} Lens How the camera sees a layer.
 * @property {number[]} matrix From the layer to the frame's pixels.
 * @property {number[]} fraction The camera's move past whole pixels. The layer's finished picture is moved by it.
 * @property {number} opacity
 * @property {number} blur A radius, in the layer's pixels.
 */

const FADE_START = 0.8,
  FADE_END = 0.95;
const GLIDE_STEPS = 64;

/** Without the noise of floating point. @param {number} value */
const tidy = (value) => Math.round(value * 1024) / 1024;

/**
 * `resolution` is the frame's pixels for each pixel of the stage.
 * @type {(layer: Pick<Layer, "space" | "parallax" | "offset">, camera: Camera, scene: LiveScene, resolution: number) => Lens}
 */
export function lensFor({ space, parallax, offset }, camera, { size, parallaxOrigin: origin, pixelSnap }, resolution) {
  const snapped = (/** @type {number} */ value) => (pixelSnap ? Math.floor(tidy(value) + 0.5) : value);
  if (space === "screen") {
    const [x, y] = offset.map((each) => snapped(each * resolution));
    return { matrix: shifted(scaling([resolution, resolution]), x, y), fraction: [0, 0], opacity: 1, blur: 0 };
  }
  const approach = Math.min(parallax[0] * camera.dolly, FADE_END),
    zoom = (resolution * camera.zoom) / (1 - approach);
  const cos = zoom * Math.cos(camera.rotation * RADIANS),
    sin = zoom * Math.sin(camera.rotation * RADIANS);
  const turned = [cos, -sin, sin, cos, 0, 0],
    home = size.map((side) => side / 2);
  const [x, y] = home.map(
    (middle, axis) => middle - origin[axis] - parallax[axis] * (camera.position[axis] - origin[axis]),
  );
  const move = pointThrough(turned, x, y).map((each) =>
    pixelSnap ? each : Math.round(each * GLIDE_STEPS) / GLIDE_STEPS,
  );
  const shift = pointThrough(turned, offset[0], offset[1]),
    pivot = pointThrough(turned, home[0], home[1]);
  const [left, top] = home.map(
    (middle, axis) => tidy(middle * resolution - pivot[axis]) + snapped(move[axis] + shift[axis]),
  );
  return {
    matrix: shifted(turned, left, top),
    fraction: move.map((each) => (pixelSnap ? 0 : modulo(each, 1))),
    opacity: clamp((FADE_END - approach) / (FADE_END - FADE_START), 0, 1),
    blur: camera.aperture * Math.abs(parallax[0] - camera.focus),
  };
}
