// The maps of a page: keeps their cells up to date, and gives each a camera and its controls.

import { Camera } from "./camera.js";
import { Cells, takeCells } from "./cells.js";
import { Culling } from "./culling.js";
import { enableGestures } from "./gestures.js";

/** More changed cells than this are a new board, not a move. */
const MOST_IN_A_MOVE = 24;

export class Maps {
  #root;
  #maps = new Map();
  #next = [];

  constructor(root) {
    this.#root = root;
  }

  prepare(page) {
    this.#next = [];
    const emptied = page.map((text) => takeCells(text, this.#next));
    for (const [layer, { cells, culling }] of this.#maps) {
      drawFew(culling, cells.changedBy(this.#next[layer.dataset.number]));
    }
    return emptied;
  }

  isStill(element) {
    const cell = element.closest(".t-map-cells > .t-cell");
    const map = this.#maps.get(cell?.parentElement);
    return map?.cells.keeps(cell.dataset.cell, this.#next[cell.parentElement.dataset.number]);
  }

  update() {
    for (const [layer, { camera, listeners }] of this.#maps) {
      if (layer.isConnected) continue;
      camera.stop();
      listeners.abort();
      this.#maps.delete(layer);
    }
    for (const layer of this.#root.querySelectorAll(".t-map-cells[data-number]")) {
      if (!this.#maps.has(layer)) this.#maps.set(layer, open(layer));
      const map = this.#maps.get(layer);
      const changed = map.cells.draw(this.#next[layer.dataset.number] ?? new Map());
      follow(map, layer);
      drawFew(map.culling, changed);
    }
  }
}

function open(layer) {
  const listeners = new AbortController();
  const culling = new Culling(layer, listeners.signal);
  const camera = new Camera(layer, culling);
  enableGestures(layer.closest(".t-map"), camera);
  return { cells: new Cells(layer), camera, culling, listeners, last: "", highlighted: "" };
}

/** A piece that leaves or enters a far cell needs a place to slide from or to. */
function drawFew(culling, cells) {
  if (cells.length <= MOST_IN_A_MOVE) for (const cell of cells) culling.draw(cell);
}

/** Only news moves the map: a player may look elsewhere for as long as the last move stays. */
function follow(map, layer) {
  const { last } = layer.closest(".t-map").dataset;
  const lit = [...layer.querySelectorAll(":scope > .is-highlighted")];
  const highlighted = lit.map((cell) => cell.dataset.cell).join(" ");
  const news = [
    ...(highlighted === map.highlighted ? [] : lit),
    ...(last === map.last ? [] : last.split(" ").map((name) => map.cells.get(name))),
  ];
  Object.assign(map, { last, highlighted });
  map.camera.update(news.filter(Boolean));
}
