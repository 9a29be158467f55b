import { clamp } from "../geometry.js";

/** @import { Media, Playback } from "../model.js" */
/** @import { Clock } from "./clock.js" */

/** WebM rounds its times to milliseconds, so a frame is due half of one early. */
const EARLY = 0.00051;
/** In seconds. A video that is nearer than this to its time is left alone, and one that is further jumps. */
const NEAR = 0.02,
  FAR = 0.5;
/** In between it runs faster or slower, by this much for each second. */
const PULL = 2;

/** A video that follows the scene's clock. It plays while that runs, and else rests on the very frame. */
export class VideoPlayer {
  element = document.createElement("video");
  /** It grows when a jump is done. */
  #jumps = 0;
  #jumpedAt = 0;
  /** How long the last jump took: a running video aims so far ahead. */
  #lead = 0;
  /** @type {number | undefined} */
  #restingAt;
  /** @type {(() => void)[]} */
  #waiting = [];
  #canvas;

  /** @param {Playback} playback @param {Media} media @param {Blob} file @param {Clock} clock */
  constructor(playback, media, file, clock) {
    this.playback = playback;
    this.duration = media.duration;
    this.clock = clock;
    this.#canvas = media.alpha ? new OffscreenCanvas(1, 1).getContext("2d") : null;
    const { element } = this;
    // From a blob, since a browser cannot jump in a file whose server gives no ranges.
    Object.assign(element, { muted: true, playsInline: true, preload: "auto", src: URL.createObjectURL(file) });
    element.onloadedmetadata = () => this.follow();
    element.onseeked = () => {
      this.#jumps++;
      this.#lead = performance.now() / 1000 - this.#jumpedAt;
      this.follow();
    };
    element.onerror = () => {
      console.warn(`Multiplane: this browser cannot play ${media.file}, so it stands still: ${element.error?.message}`);
      this.#release();
    };
  }

  /** Another number whenever the element may show another frame. Undefined while it has none. */
  get stamp() {
    const { readyState, seeking, currentTime } = this.element;
    return readyState < 2 || seeking ? undefined : this.#jumps * 2 * this.duration + currentTime;
  }

  /** What to upload. Straight from a video with alpha, Chromium gives WebGL a green last column. */
  frame() {
    const { element } = this,
      context = this.#canvas;
    if (!context) return element;
    // Setting its size clears it.
    Object.assign(context.canvas, { width: element.videoWidth, height: element.videoHeight });
    context.drawImage(element, 0, 0);
    return context.canvas;
  }

  follow() {
    const { element, duration, clock } = this,
      { start, loop } = this.playback;
    if (!element.readyState || element.seeking || element.error) return;
    const since = Math.max(clock.time - start, 0) + EARLY,
      within = (/** @type {number} */ time) => (loop ? time % duration : Math.min(time, duration - 2 * EARLY));
    if (!clock.running || clock.time < start || (!loop && since >= duration)) {
      element.pause();
      if (this.#restingAt === within(since)) this.#release();
      else this.#jump((this.#restingAt = within(since)));
      return;
    }
    this.#restingAt = undefined;
    this.#release();
    const ahead = within(since) - element.currentTime,
      late = loop ? ahead - duration * Math.round(ahead / duration) : ahead;
    if (Math.abs(late) > FAR) return this.#jump(within(since + this.#lead * clock.rate));
    element.loop = loop;
    element.playbackRate = clamp(
      Math.round(20 * (clock.rate + (Math.abs(late) > NEAR ? PULL * late : 0))) / 20,
      0.1,
      8,
    );
    // It is refused if a pause comes first, or in a phone's saving mode. Then it goes by jumps.
    if (element.paused && !element.ended) element.play().catch(() => {});
  }

  /** Resolves when it rests on its frame, or plays, or has failed. @returns {Promise<void>} */
  settled() {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      if (this.element.error || !this.element.src) this.#release();
      this.follow();
    });
  }

  destroy() {
    const { element } = this;
    URL.revokeObjectURL(element.src);
    element.onloadedmetadata = element.onseeked = element.onerror = null;
    element.removeAttribute("src");
    element.load();
    this.#release();
  }

  /** @param {number} time */
  #jump(time) {
    this.#jumpedAt = performance.now() / 1000;
    this.element.currentTime = time;
  }

  #release() {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
