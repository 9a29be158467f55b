import { valuesAt } from "../tracks.js";

/** @import { Device } from "../gpu/device.js" */
/** @import { Sampled, Uniforms } from "../gpu/program.js" */
/** @import { LiveScene, Material } from "../model.js" */

/** A scene's pictures and materials, as one device takes them. */
export class Assets {
  /** @type {Sampled[]} */
  #sampled = [];
  /** Of the frame that each video's picture holds. @type {(number | undefined)[]} */
  #stamps = [];

  /** @param {Device} device @param {LiveScene} live @param {ImageBitmap[]} bitmaps */
  constructor(device, live, bitmaps) {
    this.device = device;
    this.live = live;
    this.bitmaps = bitmaps;
  }

  /** The same object each time, so that quads can be batched by it. @param {number} index */
  picture(index) {
    return (this.#sampled[index] ??= {
      texture: this.device.texture(this.bitmaps[index]),
      smooth: this.live.pictures[index].smooth,
    });
  }

  /** Puts a video's frame in a picture's place. @param {number} index @param {import("../media/video.js").VideoPlayer} video */
  showVideo(index, video) {
    const { stamp, element } = video;
    if (stamp === undefined || stamp === this.#stamps[index]) return;
    this.#stamps[index] = stamp;
    // The picture is halved as often as the scene shows it small.
    const [width, height] = this.live.pictures[index].size,
      halvings = Math.round(Math.log2(Math.min(element.videoWidth / width, element.videoHeight / height)));
    this.device.replace(this.picture(index).texture, video.frame(), Math.max(halvings, 0));
  }

  /** How a material samples one of its textures. @param {Material} material @param {string} name */
  sampling({ shader }, name) {
    const { nearest, repeating } = this.live.shaders[shader];
    return { smooth: !nearest.includes(name), repeat: repeating.includes(name) };
  }

  /** The name of its GLSL. @param {Material} material */
  source({ shader }) {
    return this.live.shaders[shader].name;
  }

  /**
   * Under the names that they have in the export's GLSL.
   * @param {Material} material @param {number} time @param {Uniforms} given Those that the player sets.
   * @returns {Uniforms}
   */
  uniforms(material, time, given = {}) {
    /** @type {Uniforms} */
    const uniforms = { ...material.uniforms, uTime: time };
    for (const name in material.tracks) uniforms[name] = valuesAt(material.tracks[name], time);
    for (const [name, index] of Object.entries(material.pictures)) {
      uniforms[name] = { texture: this.picture(index).texture, ...this.sampling(material, name) };
    }
    return Object.fromEntries(Object.entries({ ...uniforms, ...given }).map(([name, value]) => [`own0${name}`, value]));
  }
}
