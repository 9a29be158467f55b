/** In seconds: a longer step is a jump, and with no step for so long the clock has stopped. */
const LONGEST_STEP = 0.5;
/** A game with fixed steps may give one time for so long, and still be running. */
const LONGEST_HOLD = 0.1;
/** The rate is taken over about this many seconds. */
const MEMORY = 0.3;

/** Tells from the times that a game gives whether its clock runs, and how fast. Video and sound play only then. */
export class Clock {
  time = 0;
  running = false;
  /** The scene's seconds for each real one. */
  rate = 1;
  #steppedAt = 0;
  #watched = 0;
  #timer = 0;
  #onStall;

  /** @param {() => void} onStall Called when the game has stopped giving times, as in a hidden tab. */
  constructor(onStall) {
    this.#onStall = onStall;
  }

  /** @param {number} time */
  follow(time) {
    const now = performance.now() / 1000,
      step = time - this.time,
      elapsed = now - this.#steppedAt;
    if (!step) {
      this.running &&= elapsed < LONGEST_HOLD;
      return;
    }
    const running = step > 0 && step < LONGEST_STEP;
    const steady = running && this.running;
    this.rate = steady ? (this.rate * this.#watched + step) / (this.#watched + elapsed || 1) : 1;
    this.#watched = steady ? Math.min(this.#watched + elapsed, MEMORY) : 0;
    this.stop();
    Object.assign(this, { time, running });
    this.#steppedAt = now;
    this.#timer = setTimeout(() => {
      this.stop();
      this.#onStall();
    }, 1000 * LONGEST_STEP);
  }

  stop() {
    this.running = false;
    clearTimeout(this.#timer);
  }
}
