// Moves that fall due at random moments, at a steady rate, whether or not the server keeps up.

import { setTimeout as sleep } from "node:timers/promises";

export class Pace {
  #rate;
  #due = performance.now();

  constructor(rate) {
    this.#rate = rate;
  }

  /** Waits for the next move. Gives the time to count from: when it was due, if that has passed. */
  async turn() {
    const due = (this.#due -= (Math.log(1 - Math.random()) * 1000) / this.#rate);
    if (due <= performance.now()) return due;
    await sleep(due - performance.now());
    return performance.now();
  }
}
