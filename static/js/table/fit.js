// Scales a board down to the room that it has, and keeps a player's choices in view.

import { setAttribute } from "./dom.js";

/** A board that would have to be smaller than this to show its whole height scrolls instead. */
const LEAST_FOR_HEIGHT = 0.66;
/** WebKit's own zoom misplaces every box inside it, and leaves small text large. There a transform scales. */
const HAS_STANDARD_ZOOM = "currentCSSZoom" in Element.prototype;

export class Fit {
  #board;
  #frame;
  #stage;
  #zoom = 1;

  constructor(root) {
    this.#board = root.querySelector(".t-board");
    this.#frame = root.querySelector(".t-frame");
    this.#stage = root.querySelector(".t-stage");
    let room = "";
    const observer = new ResizeObserver(() => {
      const now = `${this.#frame.clientWidth} ${this.#stage.clientHeight}`;
      if (now !== room) requestAnimationFrame(() => this.scale());
      room = now;
    });
    observer.observe(this.#frame);
    observer.observe(this.#stage);
    this.#stage.addEventListener("scroll", () => this.#showIfMore(), { passive: true });
  }

  /** In the middle of a turn it does not grow, or its pieces would move away from the finger. */
  scale(isMidTurn = false) {
    const { style } = this.#board;
    const { scrollTop } = this.#stage;
    style.zoom = style.width = "";
    this.#board.classList.remove("is-scaled");
    const [width, height] = [this.#board.offsetWidth, this.#neededHeight()];
    const across = Math.min(1, this.#frame.clientWidth / width || 1);
    // Only a phone's stage has a height.
    const down = this.#stage.clientHeight / Math.max(1, height - 1);
    const most = isMidTurn && down ? Math.min(across, this.#zoom) : across;
    const zoom = (this.#zoom = down >= LEAST_FOR_HEIGHT * across ? Math.min(most, down) : most);
    if (zoom < across) style.width = `${width}px`; // or it would spread out again
    if (zoom < 1) this.#shrink(Math.floor(zoom * 1000) / 1000, width);
    if (scrollTop) this.#stage.scrollTop = scrollTop;
    this.#showIfMore();
  }

  #shrink(zoom, width) {
    const { style, classList, offsetHeight: height } = this.#board;
    if (HAS_STANDARD_ZOOM) return void (style.zoom = zoom);
    const sizes = { zoom, width: `${width}px`, height: `${height}px` };
    for (const [name, value] of Object.entries(sizes)) style.setProperty(`--t-fit-${name}`, value);
    classList.add("is-scaled");
  }

  #showIfMore() {
    const { classList, scrollHeight, scrollTop, clientHeight } = this.#stage;
    classList.toggle("has-more", scrollHeight - scrollTop - clientHeight > 24);
    setAttribute(this.#stage, "tabindex", scrollHeight > clientHeight + 1 ? "0" : null); // for keys to scroll it
  }

  /** Down to the first part that the game lets a player scroll for. */
  #neededHeight() {
    const rest = [...this.#board.querySelectorAll(".t-secondary")].filter((part) => part.offsetHeight);
    const { top, bottom } = this.#board.getBoundingClientRect();
    return Math.min(bottom, ...rest.map((part) => part.getBoundingClientRect().top)) - top;
  }

  /** Scrolls a phone's board to what can be chosen, unless some of that is in view. */
  showChoices() {
    if (this.#stage.scrollHeight <= this.#stage.clientHeight) return;
    const { top, bottom } = this.#stage.getBoundingClientRect();
    const choices = [...this.#board.querySelectorAll(".is-live:not(.t-map *)")];
    const isInView = (choice) => {
      const box = choice.getBoundingClientRect();
      return box.top >= top - 1 && box.bottom <= bottom + 1;
    };
    if (!choices.some(isInView)) choices[0]?.scrollIntoView({ block: "center" });
  }
}
