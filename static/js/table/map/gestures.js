// Moves a map's camera by mouse, fingers, keys and buttons.

import { SLACK, swallowClick } from "../drag.js";
import { centreOf, inOwnPixels } from "../geometry.js";

const ZOOM_STEP = 1.4;
const KEY_STEP = 80;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": "in", "=": "in", "-": "out", 0: "fit" };

export function enableGestures(map, camera) {
  const window = map.querySelector(".t-map-window");
  const pointers = new Pointers(window, camera);
  const zoom = (how) => {
    if (how === "fit") camera.fit();
    else camera.zoom(how === "in" ? ZOOM_STEP : 1 / ZOOM_STEP, undefined, true);
  };

  map.querySelector(".t-map-buttons").addEventListener("click", ({ target }) => {
    const button = target.closest("[data-zoom]");
    if (button) zoom(button.dataset.zoom);
  });
  map.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || target.matches("input, textarea")) return;
    if (key in ZOOM_KEYS) zoom(ZOOM_KEYS[key]);
    else if (key in ARROWS && !target.matches(".is-marked, select")) {
      camera.pan(...ARROWS[key].map((sign) => sign * KEY_STEP), true);
    } else return;
    event.preventDefault();
  });
  // A pinch on a touchpad arrives as the wheel with Ctrl.
  const onWheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = Math.max(-30, Math.min(30, event.deltaY * (event.deltaMode ? 16 : 1)));
    camera.zoom(Math.exp(-pixels / 100), pointers.locate(event));
  };
  window.addEventListener("wheel", onWheel, { passive: false });
  window.addEventListener("focusin", ({ target }) => {
    const cell = target.closest(".t-map-cells > .t-cell");
    if (cell && !pointers.isBusy) camera.reveal(cell);
  });
}

/** One pointer pans, and two also zoom. */
class Pointers {
  #window;
  #camera;
  #down = new Map();
  #following = null;
  #hasMoved = false;

  constructor(window, camera) {
    this.#window = window;
    this.#camera = camera;
    window.addEventListener("pointerdown", (event) => this.#add(event));
    window.addEventListener("dragstart", (event) => event.preventDefault());
    // Or the browser would take two fingers for a scroll of the page.
    const keepPinch = (event) =>
      this.#down.size > 1 && event.cancelable && event.preventDefault();
    window.addEventListener("touchmove", keepPinch, { passive: false });
  }

  get isBusy() {
    return this.#down.size > 0;
  }

  /** A pointer's place, in the map's pixels from the middle of its window. */
  locate({ clientX, clientY }) {
    const centre = centreOf(this.#window);
    return this.#inMap(clientX - centre.x, clientY - centre.y);
  }

  #inMap(x, y) {
    return inOwnPixels(this.#window.firstElementChild, x, y);
  }

  #add(event) {
    if (event.button !== 0 || event.target.closest(".is-draggable, .t-preview-piece")) return;
    if (event.isPrimary) this.#end();
    this.#down.set(event.pointerId, event);
    if (this.#following) return;
    const { signal } = (this.#following = new AbortController());
    addEventListener("pointermove", (moved) => this.#move(moved), { signal });
    addEventListener("pointerup", (lifted) => this.#remove(lifted), { signal });
    addEventListener("pointercancel", (lost) => this.#remove(lost), { signal });
  }

  #move(event) {
    if (!this.#down.has(event.pointerId)) return;
    const before = span([...this.#down.values()]);
    const now = span([...new Map(this.#down).set(event.pointerId, event).values()]);
    const [x, y] = [now.clientX - before.clientX, now.clientY - before.clientY];
    if (!this.#hasMoved && this.#down.size === 1 && Math.hypot(x, y) < SLACK) return;
    this.#down.set(event.pointerId, event);
    this.#hasMoved = true;
    this.#window.classList.add("is-panning");
    const moved = this.#inMap(x, y);
    const rest = this.#camera.pan(moved.x, moved.y);
    if (before.width && now.width) this.#camera.zoom(now.width / before.width, this.locate(now));
    else if (event.pointerType === "touch" && rest) {
      const stage = this.#window.closest(".t-stage"); // it scrolls on a phone, in place of the page
      (stage.clientHeight ? stage : window).scrollBy({ top: -rest, behavior: "instant" });
    }
  }

  #remove(event) {
    if (!this.#down.delete(event.pointerId) || this.#down.size) return;
    if (this.#hasMoved) swallowClick();
    this.#end();
  }

  #end() {
    this.#following?.abort();
    this.#following = null;
    this.#down.clear();
    this.#hasMoved = false;
    this.#window.classList.remove("is-panning");
  }
}

/** The middle of the first two pointers, and how far apart they are. */
function span([one, other = one]) {
  return {
    clientX: (one.clientX + other.clientX) / 2,
    clientY: (one.clientY + other.clientY) / 2,
    width: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY),
  };
}
