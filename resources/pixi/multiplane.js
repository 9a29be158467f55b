// Shows a Multiplane `layers` export in PixiJS 8.
//
//   const scene = await loadScene("layers.json");
//   app.stage.addChild(scene.view);
//   scene.camera.position = [x, y];      // also zoom and rotation; what is not set follows the scene
//   scene.update(seconds);               // before each frame
//
// `scene.manifest.entities` are plain objects: change one, and its sprites follow at the next update.

import * as PIXI from "pixi.js";

const { Assets, Container, Matrix, Sprite, DEG_TO_RAD } = PIXI;
const BUILT_IN_BLENDS = ["alpha", "add", "multiply", "screen", "erase", "none"];
const MOST_COPIES = 4096;

export async function loadScene(address) {
  const base = new URL(address, document.baseURI);
  const manifest = await (await fetch(base)).json();
  const load = (file) => Assets.load(new URL(file, base).href);

  const images = new Map();
  const frames = new Map();
  await Promise.all([
    ...manifest.layers.flatMap((layer) => layer.images).map(async ({ image }) => images.set(image, await load(image))),
    ...manifest.atlases.map(async (file) => Object.entries((await load(file)).textures).forEach((entry) => frames.set(...entry))),
  ]);
  for (const texture of [...images.values(), ...frames.values()]) texture.source.scaleMode = manifest.stage.sampling;

  const readsBelow = manifest.layers.some((layer) => !BUILT_IN_BLENDS.includes(layer.blend));
  if (readsBelow) await loadAdvancedBlendModes();

  const view = new Container();
  const holders = manifest.layers.map((layer) => view.addChild(new Container({ label: layer.name, visible: layer.visible })));

  function makeCopy(layer) {
    const copy = new Container();
    const blendMode = pixiBlend(layer.blend);
    for (const { image, position: [x, y] } of layer.images) copy.addChild(new Sprite({ texture: images.get(image), x, y, blendMode }));
    for (const { entity } of layer.sprites) copy.addChild(new Sprite({ label: entity, blendMode }));
    return copy;
  }

  function updateLayer(layer, holder, camera, seconds) {
    const { offset, alpha, tint } = animated(layer, seconds);
    const toStage = layerMatrix(layer, offset, camera, manifest.stage);
    holder.setFromMatrix(toStage);
    paint(holder, alpha * tint[3], tint);

    const shifts = repeats(layer, toStage, manifest.stage.size);
    while (holder.children.length < shifts.length) holder.addChild(makeCopy(layer));
    holder.children.forEach((copy, index) => {
      copy.visible = index < shifts.length;
      if (copy.visible) copy.position.set(...shifts[index]);
    });

    layer.sprites.forEach((sprite, index) => {
      const { matrix, color } = placement(manifest.entities, sprite.entity, seconds);
      const frame = frameAt(sprite, seconds);
      matrix.append(new Matrix(...frame.matrix));
      for (const copy of holder.children) {
        const shown = copy.children[index];
        shown.texture = frames.get(frame.frame);
        shown.setFromMatrix(matrix);
        paint(shown, color[3], color);
      }
    });
  }

  const scene = {
    manifest, view, readsBelow, camera: {},
    update(seconds) {
      scene.currentCamera = { ...animated(manifest.camera, seconds), ...scene.camera };
      manifest.layers.forEach((layer, index) => updateLayer(layer, holders[index], scene.currentCamera, seconds));
    },
  };
  scene.update(0);
  return scene;
}

/** From a layer to the stage. The camera shifts it by its parallax, and zooms and turns about the middle. */
function layerMatrix(layer, [x, y], camera, stage) {
  const matrix = new Matrix();
  if (layer.space === "world") {
    const [homeX, homeY] = camera.home;
    matrix.translate(-homeX, -homeY).scale(camera.zoom, camera.zoom).rotate(-camera.rotation * DEG_TO_RAD).translate(homeX, homeY);
    x -= (camera.position[0] - homeX) * layer.parallax[0];
    y -= (camera.position[1] - homeY) * layer.parallax[1];
  }
  const snap = stage.pixelSnap ? Math.round : Number;
  return matrix.translate(snap(matrix.a * x + matrix.c * y), snap(matrix.b * x + matrix.d * y));
}

/** Where the copies of a repeating layer must stand to fill the stage. */
function repeats(layer, toStage, [width, height]) {
  const corners = [[0, 0], [width, 0], [0, height], [width, height]].map(([x, y]) => toStage.applyInverse({ x, y }));
  const [xs, ys] = ["x", "y"].map((axis, index) => {
    const step = layer.repeat[index];
    if (!step) return [0];
    const seen = corners.map((corner) => corner[axis] - layer.bounds[index]);
    const first = Math.ceil((Math.min(...seen) - layer.bounds[index + 2]) / step);
    const length = Math.min(Math.floor(Math.max(...seen) / step) - first + 1, MOST_COPIES);
    return Array.from({ length }, (_, n) => (first + n) * step);
  });
  return ys.slice(0, MOST_COPIES / xs.length).flatMap((y) => xs.map((x) => [x, y]));
}

/** An entity's matrix in its layer, and its colour, through all its ancestors. */
function placement(entities, id, seconds) {
  const { parent, position = [0, 0], rotation = 0, scale = [1, 1], skew = 0, alpha = 1, tint = [1, 1, 1, 1] } = animated(entities[id], seconds);
  const { matrix, color } = parent === undefined ? { matrix: new Matrix(), color: [1, 1, 1, 1] } : placement(entities, parent, seconds);
  const [across, down] = [rotation * DEG_TO_RAD, (rotation + skew) * DEG_TO_RAD];
  matrix.append(new Matrix(Math.cos(across) * scale[0], Math.sin(across) * scale[0], -Math.sin(down) * scale[1], Math.cos(down) * scale[1], ...position));
  return { matrix, color: color.map((lane, index) => lane * tint[index] * (index === 3 ? alpha : 1)) };
}

/** An entity, a layer or the camera, with the values that its tracks have at this time. */
function animated(thing, seconds) {
  if (!thing.animation) return thing;
  const { tracks, duration, loop, start = 0 } = thing.animation;
  let time = seconds - start;
  if (time < 0) return thing;
  if (time > duration && loop === "repeat") time %= duration;
  if (time > duration && loop === "pingpong") time = duration - Math.abs((time % (2 * duration)) - duration);
  const now = { ...thing };
  for (const [field, keys] of Object.entries(tracks)) {
    const next = keys.findIndex(([at]) => at > time);
    const [from, to] = next < 0 ? [keys.at(-1), keys.at(-1)] : [keys[Math.max(next - 1, 0)], keys[next]];
    const share = from === to ? 0 : (time - from[0]) / (to[0] - from[0]);
    const [, ...lanes] = from.map((lane, index) => lane + (to[index] - lane) * share);
    now[field] = lanes.length > 1 ? lanes : lanes[0];
  }
  return now;
}

function frameAt({ frames, once }, seconds) {
  const time = once ? seconds : seconds % frames.at(-1).until;
  return frames.find((frame) => time < frame.until) ?? frames.at(-1);
}

function paint(object, alpha, [red, green, blue]) {
  object.alpha = alpha;
  object.tint = [red, green, blue].reduce((packed, lane) => packed * 256 + Math.round(lane * 255), 0);
}

function pixiBlend(blend) {
  return { alpha: "normal", hue: "color", multiplyOver: "multiply", darkerColor: "darken", lighterColor: "lighten" }[blend] ?? blend.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
}

/** Beside PixiJS's own module lies a classic script with them. With a bundler, import "pixi.js/advanced-blend-modes" instead. */
function loadAdvancedBlendModes() {
  globalThis.PIXI ??= { ...PIXI };
  const src = new URL("packages/advanced-blend-modes.min.js", import.meta.resolve("pixi.js"));
  return new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
}
