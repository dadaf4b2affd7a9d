// Which part of a map is in its window. Places are in widths of a cell, as the server gives them.

import { placeOf } from "./culling.js";

/** Widths of a cell on the screen, in pixels. */
const SMALLEST = 24;
const SMALLEST_UNASKED = 44;
const LARGEST_ZOOM = 3;
const MARGIN = 10;

export class Camera {
  #layer;
  #window;
  #observer;
  #culling;
  /** The place in the middle of the window, and the width of a cell there. */
  #x = 0;
  #y = 0;
  #size = 0;
  /** The window's size and a cell's own, in pixels. Null until the map is shown. */
  #room = null;
  #box;
  #unseen = [];
  /** The map shrinks to fit, down to this size of cell. Null once the player has moved it. */
  #fitsDownTo = SMALLEST_UNASKED;

  constructor(layer, culling) {
    this.#layer = layer;
    this.#culling = culling;
    this.#window = layer.parentElement;
    this.#observer = new ResizeObserver(() => this.#resize());
    this.#observer.observe(this.#window);
  }

  stop() {
    this.#observer.disconnect();
  }

  /** To be called after each patch, with the cells that should be in view. */
  update(cells) {
    const [x, y, width, height] = this.#window.parentElement.dataset.box.split(" ").map(Number);
    this.#box = { x, y, width, height };
    if (cells.length) this.#unseen = cells;
    if (!this.#room) return this.#resize();
    const fit = this.#sizeFor(this.#box);
    if (this.#fitsDownTo !== null && fit >= this.#fitsDownTo && !this.#shows(this.#box)) {
      this.#centre(Math.min(fit, this.#room.cell));
    }
    this.#include(this.#unseen.splice(0));
    this.#show(true);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.#window;
    if (!width || !height) return;
    const isFirst = !this.#room;
    if (width === this.#room?.width && height === this.#room.height) return;
    const style = getComputedStyle(this.#layer);
    this.#room = { width, height, cell: parseFloat(style.width) };
    const least = this.#room.cell * Number(style.getPropertyValue("--least-zoom"));
    if (least && this.#fitsDownTo) this.#fitsDownTo = least;
    if (isFirst || this.#fitsDownTo !== null) {
      const fit = Math.max(this.#sizeFor(this.#box), this.#fitsDownTo);
      this.#centre(Math.min(fit, this.#room.cell));
      this.#unseen.push(...this.#layer.querySelectorAll(":scope > .is-last"));
    }
    this.#include(this.#unseen.splice(0));
    this.#show(false);
  }

  fit() {
    this.#fitsDownTo = 0;
    this.#centre(Math.min(this.#sizeFor(this.#box), this.#room.cell));
    this.#show(true);
  }

  /** Moves the map by so many pixels, and gives how far down it could not follow. */
  pan(across, down, smoothly = false) {
    const { x, y, width, height } = this.#box;
    const wanted = this.#y - down / this.#size;
    this.#fitsDownTo = null;
    this.#x = clamp(this.#x - across / this.#size, x, x + width);
    this.#y = clamp(wanted, y, y + height);
    this.#show(smoothly);
    return (this.#y - wanted) * this.#size;
  }

  /** `point`, in pixels from the middle of the window, stays where it is. */
  zoom(factor, point = { x: 0, y: 0 }, smoothly = false) {
    const least = Math.min(SMALLEST, this.#sizeFor(this.#box), this.#size);
    const size = clamp(this.#size * factor, least, this.#room.cell * LARGEST_ZOOM);
    const drift = 1 - size / this.#size;
    this.#size = size;
    this.pan(point.x * drift, point.y * drift, smoothly);
  }

  reveal(cell) {
    this.#include([cell]);
    this.#show(false);
  }

  #centre(size) {
    const { x, y, width, height } = this.#box;
    [this.#x, this.#y, this.#size] = [x + width / 2, y + height / 2, size];
  }

  #sizeFor({ width, height }) {
    const room = this.#room;
    return Math.max(1, Math.min((room.width - 2 * MARGIN) / width, (room.height - 2 * MARGIN) / height));
  }

  /** Half of what the window shows. */
  get #reach() {
    return { x: this.#room.width / 2 / this.#size, y: this.#room.height / 2 / this.#size };
  }

  #shows({ x, y, width, height }, onlyDown = false) {
    const reach = this.#reach;
    const across = x >= this.#x - reach.x && x + width <= this.#x + reach.x;
    return (across || onlyDown) && y >= this.#y - reach.y && y + height <= this.#y + reach.y;
  }

  /** Moves as little as will show these cells, with some of their neighbours. */
  #include(cells) {
    if (!cells.length || this.#shows(boxAround(cells, 0.58)) || this.#shows(this.#box)) return;
    const box = boxAround(cells, 1.2);
    if (cells.length > 1) this.#size = Math.min(this.#size, this.#sizeFor(box));
    const reach = this.#reach;
    const nearest = (now, start, length, half) =>
      length > 2 * half ? start + length / 2 : clamp(now, start + length - half, start + half);
    this.#x = nearest(this.#x, box.x, box.width, reach.x);
    this.#y = nearest(this.#y, box.y, box.height, reach.y);
  }

  #show(smoothly) {
    const [size, reach] = [this.#size, this.#reach];
    const [left, top] = [this.#x - reach.x, this.#y - reach.y];
    const area = { left, top, right: this.#x + reach.x, bottom: this.#y + reach.y };
    const slides = smoothly && !this.#culling.isFar(area);
    this.#culling.show(area, slides);
    const [x, y] = [-this.#x * size, -this.#y * size];
    const transform = `translate(${x}px, ${y}px) scale(${size / this.#room.cell})`;
    this.#layer.style.transition = slides ? "" : "none";
    this.#layer.style.transform = transform;
    // With nothing more to see above or below, a swipe up or down is the page's.
    this.#window.style.touchAction = this.#shows(this.#box, true) ? "pan-y" : "none";
  }
}

function boxAround(cells, margin) {
  const [xs, ys] = ["x", "y"].map((axis) => cells.map((cell) => placeOf(cell)[axis]));
  const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { x, y, width: Math.max(...xs) + margin - x, height: Math.max(...ys) + margin - y };
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
