// A timer in the status bar, which shows the seconds that are left and then does something.

import { fill } from "./dom.js";

const TICK = 100;

export class Countdown {
  #box;
  #timers = [];

  /** The box holds a .t-timer, and is shown only while the countdown runs. */
  constructor(box) {
    this.#box = box;
  }

  /** Counts `seconds` from `began`, a time of performance.now(). `text` has {seconds} in it. */
  start({ seconds, began = performance.now(), text, onEnd, onTick = () => {} }) {
    this.#clear();
    const timer = this.#box.querySelector(".t-timer");
    const left = () => Math.max(0, seconds - (performance.now() - began) / 1000);
    const show = () => {
      timer.textContent = fill(text, { seconds: Math.ceil(left()) });
      timer.style.setProperty("--left", left() / seconds);
      onTick();
    };
    const end = () => {
      this.stop();
      onEnd();
    };
    this.#timers = [setInterval(show, TICK), setTimeout(end, left() * 1000)];
    this.#box.hidden = false;
    show();
  }

  #clear() {
    this.#timers.splice(0).forEach((timer) => clearTimeout(timer));
  }

  stop() {
    this.#clear();
    const hadFocus = this.#box.contains(document.activeElement);
    if (hadFocus) this.#box.closest("[tabindex]").focus({ preventScroll: true });
    this.#box.hidden = true;
  }
}
