// Leaves the far cells of a large map undrawn: a browser works on each drawn cell at every change.

const MOST_ALWAYS_DRAWN = 120;
/** From a cell's middle, in widths of a cell. What it holds may stick out a little. */
const OVERHANG = 0.75;
const SLIDE = 400;

const places = new WeakMap();

export function placeOf(cell) {
  const style = cell.getAttribute("style"); // far quicker to compare than to read
  if (places.get(cell)?.style !== style) {
    const [x, y] = ["--cell-x", "--cell-y"].map((name) => Number(cell.style.getPropertyValue(name)));
    places.set(cell, { x, y, style });
  }
  return places.get(cell);
}

export class Culling {
  #layer;
  #far = new WeakSet();
  #usesKeys = false;
  /** The area in the window, and that which the latest slides pass over. */
  #seen = null;
  #passed = null;
  #slidAt = -Infinity;

  constructor(layer, signal) {
    this.#layer = layer;
    // Keys go from cell to cell, and a cell that is not drawn cannot have the focus.
    const drawAll = () => {
      if (this.#usesKeys) return;
      this.#usesKeys = true;
      for (const cell of layer.children) this.draw(cell);
    };
    const options = { capture: true, signal };
    addEventListener("keydown", ({ target }) => target.matches?.("input, textarea") || drawAll(), options);
    addEventListener("pointerdown", () => (this.#usesKeys = false), options);
    layer.closest(".t-map").addEventListener("focusin", ({ target }) => {
      if (target.matches(":focus-visible")) drawAll();
    });
  }

  get #isOn() {
    return !this.#usesKeys && this.#layer.childElementCount > MOST_ALWAYS_DRAWN;
  }

  /** Whether a slide to this area would pass over so much that a cut is better. */
  isFar(area) {
    const seen = this.#seen;
    if (!seen || !this.#isOn) return false;
    const [x, y] = [(seen.left + seen.right) / 2, (seen.top + seen.bottom) / 2];
    return x < area.left || x > area.right || y < area.top || y > area.bottom;
  }

  /** Draws the cells of an area, and for a slide those on the way. */
  show(area, slides) {
    const start = performance.now() - this.#slidAt < SLIDE ? this.#passed : this.#seen;
    const { left, top, right, bottom } = (this.#passed = slides && start ? union(start, area) : area);
    this.#seen = area;
    if (slides) this.#slidAt = performance.now();
    const isOn = this.#isOn;
    for (let cell = this.#layer.firstElementChild; cell; cell = cell.nextElementSibling) {
      const { x, y } = placeOf(cell);
      this.#setFar(cell, isOn && Math.max(left - x, x - right, top - y, y - bottom) > OVERHANG);
    }
  }

  /** Until the next `show`. */
  draw(cell) {
    this.#setFar(cell, false);
  }

  #setFar(cell, isFar) {
    if (this.#far.has(cell) === isFar) return;
    this.#far[isFar ? "add" : "delete"](cell);
    cell.classList.toggle("is-far", isFar);
  }
}

function union(one, other) {
  return {
    left: Math.min(one.left, other.left),
    top: Math.min(one.top, other.top),
    right: Math.max(one.right, other.right),
    bottom: Math.max(one.bottom, other.bottom),
  };
}
