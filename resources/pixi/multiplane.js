// Plays a Multiplane scene in PixiJS 8, on WebGL 2.
//
//   const scene = await loadScene("layers.json");
//   app.stage.addChild(scene.view);
//   scene.layer("Actors").addChild(hero);     // lit, sorted and graded with that layer
//   scene.camera.position = [hero.x, hero.y]; // what is not set follows the scene
//   scene.update(seconds);                    // before each frame

import { Scene } from "./player/scene.js";

export { Scene };

/**
 * @param {string | URL} address Of an export's `layers.json`. Its pictures and media lie beside it.
 * @returns {Promise<Scene>}
 */
export async function loadScene(address) {
  const base = new URL(address, document.baseURI);
  /** @type {import("./player/model.js").Manifest} */
  const manifest = await read(base, (response) => response.json());
  if (manifest?.format !== "multiplane-pixi") throw new Error(`Multiplane: ${base} is not from a pixi export`);
  const pictures = Promise.all(
    manifest.live.pictures.map(({ file, data }) =>
      read(new URL(file, base), async (response) =>
        createImageBitmap(await response.blob(), {
          premultiplyAlpha: data ? "none" : "premultiply",
          colorSpaceConversion: "none",
        }),
      ),
    ),
  );
  const media = Promise.all(
    manifest.live.media.map(({ file, kind }) =>
      read(new URL(file, base), async (response) =>
        kind === "video" ? response.blob() : decodedSound(await response.arrayBuffer(), file),
      ),
    ),
  );
  return new Scene(manifest, ...(await Promise.all([pictures, media])));
}

/** A browser that lacks its format still plays the scene. @param {ArrayBuffer} bytes @param {string} file */
async function decodedSound(bytes, file) {
  try {
    return await new OfflineAudioContext(2, 1, 48000).decodeAudioData(bytes);
  } catch (error) {
    console.warn(`Multiplane: this browser cannot play ${file}, so it is silent: ${error}`);
  }
}

/** @template T @param {URL} address @param {(response: Response) => Promise<T>} decode */
async function read(address, decode) {
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`the server answers ${response.status}`);
    return await decode(response);
  } catch (cause) {
    throw new Error(`Multiplane: cannot read ${address}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}
