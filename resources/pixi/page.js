// The preview. Drag to move the camera, and scroll to zoom. In the address, ?camera=X,Y[,ZOOM[,DOLLY]] places the
// camera, ?time=SECONDS stops the clock, and ?look=NAME chooses a look.

import { Application } from "pixi.js";
import { loadScene } from "./multiplane.js";

async function show() {
  const scene = await loadScene("layers.json");
  const [width, height] = scene.manifest.stage.size,
    query = new URLSearchParams(location.search);
  const numbers = (/** @type {string} */ name) => {
    const found = query.get(name)?.split(",").map(Number) ?? [];
    if (!found.every(Number.isFinite)) throw new Error(`Multiplane: ?${name}= takes numbers, not "${query.get(name)}"`);
    return found;
  };
  const [x, y, zoom, dolly] = numbers("camera");
  let [seconds = 0] = numbers("time");
  scene.camera = { position: y === undefined ? undefined : [x, y], zoom, dolly };
  scene.setLook(query.get("look"));

  const app = new Application();
  await app.init({ width, height, preference: "webgl", autoStart: false });
  app.stage.addChild(scene.view);
  document.body.append(app.canvas);

  /** @param {Partial<import("./player/model.js").Camera>} change */
  function look(change) {
    Object.assign(scene.camera, change);
    scene.update(seconds);
    if (!app.ticker.started) app.render();
  }
  app.canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
    const { position, zoom } = scene.currentCamera,
      step = width / app.canvas.clientWidth / zoom;
    if (buttons) look({ position: [position[0] - movementX * step, position[1] - movementY * step] });
  });
  app.canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    look({ zoom: Math.min(Math.max(scene.currentCamera.zoom * 0.999 ** event.deltaY, 0.1), 16) });
  });

  await scene.seek(seconds);
  app.render();
  app.ticker.add(({ elapsedMS }) => scene.update((seconds += elapsedMS / 1000)));
  if (!query.has("time")) app.start();
  document.body.dataset.ready = "true";
}

// Not awaited: in a bundle, PixiJS loads parts of itself that wait for this module to finish.
show().catch((error) => {
  document.body.append(Object.assign(document.createElement("p"), { textContent: error.message }));
  throw error;
});
