import { Container, ExtensionType, Matrix, RenderTexture, Sprite, extensions } from "pixi.js";
import { Assets } from "./draw/assets.js";
import { paintFrame } from "./frame.js";
import { multiplied, scaling } from "./geometry.js";
import { Canvas } from "./gpu/canvas.js";
import { Device } from "./gpu/device.js";
import { Guests } from "./guests.js";
import { Shadows } from "./light/occluders.js";
import { PlacedLayer } from "./placing.js";
import { lensFor } from "./projection.js";
import { matrixAlong, pathTo } from "./search.js";
import { sightOf } from "./sight.js";

/** @import { DestroyOptions, Renderer, RenderOptions, WebGLRenderer } from "pixi.js" */
/** @import { Camera, Look, LiveScene } from "./model.js" */
/** @import { VideoPlayer } from "./media/video.js" */
/** @import { Item } from "./placing.js" */
/** @typedef {{time: number, camera: Camera, looks: Map<Look, number>}} Shot What to show; the looks have weights. */

const ANCHOR = { space: /** @type {const} */ ("world"), parallax: [1, 1], offset: [0, 0] };
const ADD_SHARE = ["CONSTANT_ALPHA", "ONE", "ZERO", "ONE"];

/** @type {Set<SceneView>} */
const views = new Set();
/** @type {WeakSet<Renderer>} */
const served = new WeakSet();

/** Draws the scenes in a container before PixiJS begins on it, so that neither disturbs the other. */
class SceneSystem {
  static extension = { type: [ExtensionType.WebGLSystem, ExtensionType.WebGPUSystem], name: "multiplane" };

  /** @param {WebGLRenderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
    served.add(renderer);
  }

  /** @param {RenderOptions} options */
  prerender({ container }) {
    for (const view of views) if (view.showsIn(container)) view.draw(this.renderer);
  }

  contextChange() {
    for (const view of views) view.forgetDevice(this.renderer);
  }

  destroy() {}
}
extensions.add(SceneSystem);

/** The scene's picture, of the stage's size, for the game's display tree. Its children are not for the game to change. */
export class SceneView extends Container {
  /** Pixels for each pixel of the stage. By default, the renderer's resolution. @type {number | undefined} */
  resolution;
  /** The work of the last frame. */
  counts = { drawCalls: 0, shadowsBuilt: 0, items: 0 };
  /** @type {Assets | undefined} */
  #assets;
  #shadows = new Shadows();
  #texture;
  #picture;

  /** @param {LiveScene} live @param {ImageBitmap[]} bitmaps @param {Map<number, VideoPlayer>} videos @param {Shot} shot */
  constructor(live, bitmaps, videos, shot) {
    super({ label: "Multiplane scene" });
    this.live = live;
    this.bitmaps = bitmaps;
    this.videos = videos;
    this.shot = shot;
    const [width, height] = live.size;
    this.#texture = RenderTexture.create({
      width,
      height,
      dynamic: true,
      scaleMode: live.smooth ? "linear" : "nearest",
    });
    this.#picture = this.addChild(new Sprite({ texture: this.#texture, y: height, scale: { x: 1, y: -1 } }));
    // PixiJS places these and sends them pointer events, but does not draw them.
    const hidden = this.addChild(new Container({ isRenderGroup: true }));
    hidden.includeInBuild = false;
    /** For each layer, the game's objects in it. */
    this.holders = live.layers.map(({ name }) => hidden.addChild(new Container({ label: name })));
    views.add(this);
    this.#picture.onRender = (renderer) => this.#join(/** @type {WebGLRenderer} */ (renderer));
  }

  /** @param {Shot} shot */
  show(shot) {
    this.shot = shot;
    this.live.layers.forEach((layer, index) => {
      const { matrix } = this.#lens(layer, this.resolution ?? 1),
        shrink = 1 / (this.resolution ?? 1);
      this.holders[index].setFromMatrix(new Matrix(...multiplied(scaling([shrink, shrink]), matrix)));
    });
  }

  /** @param {Container} root */
  showsIn(root) {
    /** @type {Container | null} */
    let above = this.#picture;
    while (above?.visible && above !== root) above = above.parent;
    return above === root;
  }

  /** @param {WebGLRenderer} renderer */
  draw(renderer) {
    const {
        live,
        shot: { time, looks },
      } = this,
      { source } = this.#texture;
    if (this.#assets?.device.gl !== renderer.gl)
      this.#assets = new Assets(new Device(renderer.gl, live.glsl), live, this.bitmaps);
    if (!this.#assets || renderer.gl.isContextLost()) return;
    const assets = this.#assets,
      { device } = assets,
      resolution = this.resolution ?? renderer.resolution;
    if (source.resolution !== resolution) this.#texture.resize(live.size[0], live.size[1], resolution);
    const { pixelWidth: width, pixelHeight: height } = source,
      frame = [0, 0, width, height];

    const guests = new Guests(renderer, frame),
      anchor = this.#lens(ANCHOR, resolution);
    const layers = live.layers.flatMap((layer, index) => {
      const lens = this.#lens(layer, resolution),
        holder = this.holders[index];
      if (!layer.visible || !holder.visible || !lens.opacity) return [];
      return [
        new PlacedLayer(
          layer,
          lens,
          sightOf(layer, lens, live.defocus, { frame, anchor, looks: [...looks.keys()] }),
          guests.of(holder, layer.filters ? "alpha" : layer.blend, lens.matrix),
          holder.alpha,
        ),
      ];
    });
    this.#shadows.begin(layers.flatMap(({ occluders }) => occluders));
    const moment = {
      assets,
      time,
      frame,
      layers,
      shadows: this.#shadows,
      anchor,
      lights: layers.flatMap(({ lights }) => lights),
      shining: layers.some(({ items }) => outshine(items)),
      placeOf(/** @type {string} */ id) {
        for (const { layer, lens } of layers) {
          const path = pathTo(layer.nodes, (entity) => entity.id === id);
          if (path?.every(({ visible }) => visible)) return multiplied(lens.matrix, matrixAlong(path)).slice(4);
        }
      },
    };

    renderer.texture.bindSource(source);
    const handle = renderer.texture.getGlSource(source).texture;
    device.begin();
    try {
      this.videos.forEach((video, index) => assets.showVideo(index, video));
      const output = new Canvas(device, device.adopt({ handle, width, height }), frame);
      output.draw({ fragment: "solid.frag" }, { uColor: [0, 0, 0, 1] });
      for (const [look, weight] of looks) {
        const picture = paintFrame(output, look, moment),
          shader = { fragment: "image.frag", defines: ["DITHER"] };
        device.gl.blendColor(0, 0, 0, weight);
        output.draw(shader, output.reading(picture, "uImage"), ADD_SHARE);
        picture.release();
      }
    } finally {
      device.end();
      renderer.resetState();
      guests.release();
    }
    const items = layers.reduce((sum, layer) => sum + layer.items.length, 0);
    this.counts = { drawCalls: device.drawCalls, shadowsBuilt: this.#shadows.built, items };
  }

  /** The renderer's context is new. @param {WebGLRenderer} renderer */
  forgetDevice(renderer) {
    if (this.#assets?.device.gl === renderer.gl) this.#assets = undefined;
  }

  /** Frees all that the scene loaded. The game's objects are only removed. @param {DestroyOptions} [options] */
  destroy(options) {
    if (!views.delete(this)) return;
    this.#assets?.device.destroy();
    this.bitmaps.forEach((bitmap) => bitmap.close());
    if (!(options === true || (options && options.children))) this.holders.forEach((holder) => holder.removeChildren());
    super.destroy({ children: true });
    this.#texture.destroy(true);
  }

  /** @param {Parameters<typeof lensFor>[0]} layer @param {number} resolution */
  #lens(layer, resolution) {
    return lensFor(layer, this.shot.camera, this.live, resolution);
  }

  /** A renderer that is older than this module has no `SceneSystem`. It gets one, and draws again.
   * @param {WebGLRenderer} renderer */
  #join(renderer) {
    if (served.has(renderer)) return;
    const system = new SceneSystem(renderer);
    renderer.runners.prerender.add(system);
    renderer.runners.contextChange.add(system);
    queueMicrotask(() => renderer.lastObjectRendered && renderer.render(renderer.lastObjectRendered));
  }
}

/** @type {(items: Item[]) => boolean} */
const outshine = (items) =>
  items.some(({ emission, art }) => emission > 1 || (art.kind === "group" && outshine(art.items)));
