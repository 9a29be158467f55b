// Plays the entities' sounds through Web Audio, in step with the scene's clock.

import { pointThrough } from "../geometry.js";
import { lensFor } from "../projection.js";
import { matrixAlong } from "../search.js";

/** @import { Camera, Entity, Layer, LiveScene, Sound } from "../model.js" */
/** @import { Clock } from "./clock.js" */
/** @typedef {{layer: Layer, path: Entity[], sound: Sound}} Emitting `path` leads from the layer to the sound's entity. */

/** In seconds. Once the device and the scene are further apart, the sound jumps to the scene. */
const DRIFT = 0.15;
/** A sound that began less long ago than this is still heard from its beginning. */
const JUST_NOW = 0.05;
/** Gains glide with this time constant, so that nothing clicks. */
const GLIDE = 0.008;
const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown"];

/** `scene.sounds`. It opens the audio device when there is first something to hear. */
export class Sounds {
  /** Multiplies all that is heard. */
  volume = 1;
  /** Set it before the first sound to play into a node of the game's own. @type {AudioNode | undefined} */
  output;
  /** @type {AudioContext | undefined} */
  #ownContext;
  #listening = new AbortController();
  /** @type {Map<Sound, Voice>} */
  #voices = new Map();
  /** The context's time at the scene's time 0. */
  #origin = 0;
  #live;
  #buffers;
  #emitting;

  /** @param {LiveScene} live @param {(AudioBuffer | undefined)[]} buffers By the index of each file. */
  constructor(live, buffers) {
    this.#live = live;
    this.#buffers = buffers;
    this.#emitting = live.layers.flatMap((layer) => soundsIn(layer, layer.nodes, []));
  }

  /** @param {Clock} clock @param {Camera} camera @param {(layer: Layer) => boolean} shows */
  follow({ time, running }, camera, shows) {
    if (!running || !this.#emitting.length) return this.stop();
    const output = (this.output ??= this.#open()),
      { context } = output;
    if (context instanceof AudioContext && context.state !== "running") return this.stop();
    if (!this.#voices.size || Math.abs(context.currentTime - this.#origin - time) > DRIFT) {
      this.stop();
      this.#origin = context.currentTime - time;
    }
    for (const each of this.#emitting) {
      const { sound } = each,
        buffer = this.#buffers[sound.media],
        level = shows(each.layer) && each.path.every(({ visible }) => visible) ? this.volume * sound.volume : 0,
        gains = this.#ears(each, camera).map((share) => share * level);
      let voice = this.#voices.get(sound);
      if (buffer && voice?.start !== sound.start) {
        voice?.stop();
        const since = time - sound.start,
          when = since < 0 ? this.#origin + sound.start : context.currentTime;
        voice = new Voice(sound, buffer, output, when, since < JUST_NOW ? 0 : since, gains);
        this.#voices.set(sound, voice);
      }
      voice?.follow(gains, sound.loop);
    }
  }

  /** Silences an entity and its descendants for good. @param {Entity} entity */
  forget(entity) {
    for (const { path, sound } of this.#emitting) if (path.includes(entity)) this.#voices.get(sound)?.stop();
    this.#emitting = this.#emitting.filter(({ path }) => !path.includes(entity));
  }

  /** Until the clock next runs. */
  stop() {
    this.#voices.forEach((voice) => voice.stop());
    this.#voices.clear();
  }

  destroy() {
    this.stop();
    this.#emitting = [];
    this.#buffers = [];
    this.#listening.abort();
    this.#ownContext?.close();
    this.#ownContext = undefined;
  }

  /** Browsers keep a page silent until the user has touched it. */
  #open() {
    const context = (this.#ownContext = new AudioContext()),
      options = { capture: true, signal: this.#listening.signal };
    for (const name of GESTURES) addEventListener(name, () => context.state === "running" || context.resume(), options);
    return context.destination;
  }

  /** The shares of the left and the right ear. The far one loses a sound sooner. @param {Emitting} emitting @param {Camera} camera */
  #ears({ layer, path, sound: { range } }, camera) {
    if (!range) return [1, 1];
    const [, , , , left, top] = matrixAlong(path);
    const seen = pointThrough(lensFor(layer, camera, this.#live, 1).matrix, left, top);
    const [x, y] = seen.map((place, axis) => (place - this.#live.size[axis] / 2) / range),
      near = Math.max(1 - Math.hypot(x, y), 0);
    return [near * Math.min(1 - x, 1), near * Math.min(1 + x, 1)];
  }
}

/** One run of a sound, with a gain for each ear. */
class Voice {
  /**
   * It fades in, if it joins past its beginning.
   * @param {Sound} sound @param {AudioBuffer} buffer @param {AudioNode} output
   * @param {number} when In the context's time. @param {number} offset @param {number[]} gains
   */
  constructor({ start, loop }, buffer, output, when, offset, gains) {
    const { context } = output;
    this.start = start;
    this.gains = offset ? [0, 0] : gains;
    this.source = new AudioBufferSourceNode(context, { buffer, loop });
    const parted = this.source.connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 })),
      joined = new ChannelMergerNode(context, { numberOfInputs: 2 });
    this.ears = this.gains.map((gain, ear) => {
      const node = new GainNode(context, { gain });
      parted.connect(node, Math.min(ear, buffer.numberOfChannels - 1)).connect(joined, 0, ear);
      return node.gain;
    });
    joined.connect(output);
    this.source.onended = () => joined.disconnect();
    this.source.start(when, loop ? offset % buffer.duration : offset);
  }

  /** @param {number[]} gains @param {boolean} loop */
  follow(gains, loop) {
    const now = this.source.context.currentTime;
    gains.forEach((gain, ear) => gain === this.gains[ear] || this.ears[ear].setTargetAtTime(gain, now, GLIDE));
    this.gains = gains;
    this.source.loop = loop;
  }

  stop() {
    this.follow([0, 0], this.source.loop);
    this.source.stop(this.source.context.currentTime + 6 * GLIDE);
  }
}

/** @type {(layer: Layer, entities: Entity[], above: Entity[]) => Emitting[]} */
const soundsIn = (layer, entities, above) =>
  entities.flatMap((entity) => {
    const path = [...above, entity];
    return [...(entity.sound ? [{ layer, path, sound: entity.sound }] : []), ...soundsIn(layer, entity.children, path)];
  });
