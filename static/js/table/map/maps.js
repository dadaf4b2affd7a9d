// The maps of a page: keeps their cells up to date, and gives each a camera and its controls.

import { Camera } from "./camera.js";
import { Cells, takeCells } from "./cells.js";
import { enableGestures } from "./gestures.js";

export class Maps {
  #root;
  #maps = new Map();
  #next = [];

  constructor(root) {
    this.#root = root;
  }

  prepare(page) {
    this.#next = [];
    return page.map((text) => takeCells(text, this.#next));
  }

  isStill(element) {
    const cell = element.closest(".t-map-cells > .t-cell");
    const map = this.#maps.get(cell?.parentElement);
    return map?.cells.keeps(cell.dataset.cell, this.#next[cell.parentElement.dataset.number]);
  }

  update() {
    for (const [layer, { camera }] of this.#maps) {
      if (layer.isConnected) continue;
      camera.stop();
      this.#maps.delete(layer);
    }
    for (const layer of this.#root.querySelectorAll(".t-map-cells[data-number]")) {
      if (!this.#maps.has(layer)) this.#maps.set(layer, open(layer));
      const map = this.#maps.get(layer);
      map.cells.draw(this.#next[layer.dataset.number] ?? new Map());
      follow(map, layer);
    }
  }
}

function open(layer) {
  const camera = new Camera(layer);
  enableGestures(layer.closest(".t-map"), camera);
  return { cells: new Cells(layer), camera, last: "", highlighted: "" };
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
