// Patches a map cell by cell. Those whose text is unchanged are neither parsed nor compared.

import { adopt, morph } from "../../morph.js";
import { parse } from "../dom.js";

const [START, END, CELL] = ["><!--cells-->", "<!--/cells-->", "<!--cell "];

/** Gives the HTML with its maps empty but numbered, and adds each one's cells to `maps`. */
export function takeCells(html, maps) {
  const [head, ...rest] = html.split(START);
  const emptied = rest.map((text) => {
    const end = text.indexOf(END);
    const cells = new Map();
    for (const cell of text.slice(0, end).split(CELL).slice(1)) {
      cells.set(cell.slice(0, cell.indexOf("-->")), cell);
    }
    return ` data-number="${maps.push(cells) - 1}">${text.slice(end + END.length)}`;
  });
  return head + emptied.join("");
}

export class Cells {
  #layer;
  #elements;
  #texts = new Map();

  constructor(layer) {
    this.#layer = layer;
    this.#elements = new Map([...layer.children].map((cell) => [cell.dataset.cell, cell]));
  }

  get(name) {
    return this.#elements.get(name);
  }

  /** Whether drawing these texts would leave the cell as it is. */
  keeps(name, texts) {
    return this.#texts.has(name) && this.#texts.get(name) === texts?.get(name);
  }

  changedBy(texts) {
    return [...this.#elements].filter(([name]) => !this.keeps(name, texts)).map(([, cell]) => cell);
  }

  /** Gives the cells that changed. They come in reading order, so those that stay need not move. */
  draw(texts) {
    for (const [name, cell] of this.#elements) {
      if (texts.has(name)) continue;
      cell.remove();
      this.#elements.delete(name);
    }
    const names = [...texts.keys()];
    const changed = names.filter((name) => !this.keeps(name, texts));
    const drawings = [...parse(changed.map((name) => CELL + texts.get(name)).join("")).children];
    for (const drawing of drawings) {
      const name = drawing.dataset.cell;
      if (this.#elements.has(name)) morph(this.get(name), drawing);
      else this.#add(name, drawing, this.get(names[names.indexOf(name) - 1]));
    }
    this.#texts = texts;
    return changed.map((name) => this.get(name));
  }

  #add(name, cell, previous) {
    adopt(cell);
    this.#elements.set(name, cell);
    if (previous) previous.after(cell);
    else this.#layer.prepend(cell);
  }
}
