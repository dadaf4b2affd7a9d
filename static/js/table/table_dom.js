// Shows the server's drawing of a table: status, board, panels and log.

import { adopt, morphChildren } from "../morph.js";
import { element, parse, setAttribute } from "./dom.js";

const MOST_LOG_LINES = 300;

export class TableDom {
  #root;
  #slots;
  #parts = [];
  #log;
  #lastLine;

  constructor(root) {
    this.#root = root;
    this.#log = root.querySelector(".t-log ol");
    this.#slots = [...root.querySelectorAll("[data-part]")];
    this.#slots.forEach(adopt);
  }

  /** Takes the texts that turnery/views/screen.py made, and gives the facts at their head. */
  draw([changing, lasting, ...parts]) {
    for (const slot of this.#slots) {
      const index = Number(slot.dataset.part);
      if (parts[index] !== this.#parts[index]) morphChildren(slot, parse(parts[index]));
    }
    this.#parts = parts;
    const [active, progression, undo] = JSON.parse(changing);
    const [state, left, out] = JSON.parse(lasting);
    const facts = { active, progression, undo: undo > 0, restart: undo > 1, state, left, out };
    this.#showFacts(facts);
    return facts;
  }

  #showFacts({ active, left, out, progression, state }) {
    for (const panel of this.#root.querySelectorAll("[data-seat]")) {
      const seat = Number(panel.dataset.seat);
      panel.classList.toggle("is-active", active.includes(seat));
      panel.classList.toggle("has-left", left.includes(seat));
      panel.classList.toggle("is-out", out.includes(seat));
    }
    const gauge = this.#root.querySelector(".t-progression");
    gauge.querySelector("progress").value = progression;
    gauge.querySelector("span").textContent = new Intl.NumberFormat(
      document.documentElement.lang || "en",
      {
        style: "percent",
      },
    ).format(progression / 100);
    this.#root.dataset.state = state;
  }

  /** Adds lines to the log, or replaces it, and gives the new ones as text. */
  write(lines, replace) {
    const known = replace ? lines.lastIndexOf(this.#lastLine) + 1 : 0;
    this.#lastLine = lines.at(-1) ?? this.#lastLine;
    const items = lines.map((line) => element("li", {}, parse(line)));
    if (replace) this.#log.replaceChildren();
    this.#log.prepend(...items.toReversed());
    while (this.#log.children.length > MOST_LOG_LINES) this.#log.lastElementChild.remove();
    return items.slice(known).map(spoken);
  }

  /** A label counts only on an element with a role, which authors should not have to know. */
  giveRoles() {
    for (const target of this.#root.querySelectorAll(
      "[data-game-area] :is(div, span, b, i)[aria-label]",
    )) {
      if (target.matches(".is-marked") || (target.role && !("ownRole" in target.dataset))) continue;
      const holdsMore = target.querySelector("[aria-label], .is-marked, button, a, [tabindex]");
      setAttribute(target, "role", holdsMore ? "group" : "img");
      setAttribute(target, "data-own-role", "");
    }
  }

  get status() {
    return spoken(this.#root.querySelector(".t-description"));
  }

  announce(sentences) {
    const region = this.#root.querySelector(".t-announcer");
    region.append(...sentences.map((sentence) => element("p", {}, sentence)));
    while (region.children.length > 10) region.firstElementChild.remove();
  }
}

export function spoken(source) {
  const copy = source.cloneNode(true);
  for (const picture of copy.querySelectorAll("[aria-label]"))
    picture.replaceWith(picture.ariaLabel);
  return copy.textContent.replace(/\s+/g, " ").trim();
}
