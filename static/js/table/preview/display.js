// Shows a placement: in the hand, on the board, and in words.

import { element, fill, setAttribute } from "../dom.js";
import { centreOf, inOwnPixels } from "../geometry.js";
import { spoken } from "../table_dom.js";

const MOTION = { duration: 160, easing: "ease-out" };

export class Display {
  #piece = element("div", { class: "t-preview-piece", "aria-hidden": "true" });
  #status = element("p", { class: "t-preview-status visually-hidden", role: "status" });
  #placement = null;
  #facing = null;
  #html = "";

  constructor(root) {
    root.append(this.#status);
  }

  /** Takes null when there is nothing to try out. `byPlayer` is false for a patch of the page. */
  show(placement, byPlayer) {
    if (this.#placement && this.#placement !== placement) showInHand(this.#placement, false);
    const before = byPlayer && placement === this.#placement ? this.#facing : null;
    const from = this.#piece.isConnected && byPlayer ? centreOf(this.#piece) : null;
    [this.#placement, this.#facing] = [placement, placement?.facing];
    if (placement) showInHand(placement, true);
    if (placement?.spot) this.#showOnBoard(placement);
    else this.#piece.remove();
    if (!placement) this.#status.textContent = "";
    if (!placement || !byPlayer) return;
    this.#status.textContent = describe(placement);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.#move(from, before);
  }

  #showOnBoard({ spot, facing, isLegal }) {
    const piece = this.#piece;
    if (this.#html !== facing.drawing.outerHTML) piece.replaceChildren(copyOf(facing.drawing));
    this.#html = facing.drawing.outerHTML;
    piece.classList.toggle("is-legal", isLegal);
    piece.classList.toggle("is-illegal", !isLegal);
    piece.style.setProperty("--across", facing.across);
    piece.style.setProperty("--down", facing.down);
    const cell = spot.target.parentElement.closest(".t-cell");
    const parent = cell && spot.board.at(spot.x, spot.y) === spot ? cell : spot.target;
    if (piece.parentElement !== parent) parent.append(piece);
  }

  #move(from, before) {
    const { facing, settings, hasShape } = this.#placement;
    const piece = this.#piece;
    if (from && piece.isConnected && !hasShape) {
      const to = centreOf(piece);
      const { x, y } = inOwnPixels(piece, from.x - to.x, from.y - to.y);
      if (x || y) piece.animate({ translate: [`${x}px ${y}px`, "0 0"] }, MOTION);
    }
    if (!before || before.index === facing.index) return;
    const turns = (facing.turns - before.turns + settings.sides) % settings.sides;
    const frames =
      before.flipped === facing.flipped
        ? { rotate: [`${(-360 * turns) / settings.sides}deg`, "0deg"] }
        : { scale: ["-1 1", "1 1"] };
    for (const drawing of [facing.drawing, piece.firstElementChild]) drawing?.animate(frames, MOTION);
  }
}

function showInHand({ element, settings, facings, facing, spot }, isActive) {
  const shown = isActive ? facing : facings[0];
  for (const each of facings) setAttribute(each.drawing, "hidden", each !== shown && "");
  if (Object.keys(settings.given).length) setAttribute(element, "hidden", !isActive && "");
  element.classList.toggle("is-active", isActive);
  element.classList.toggle("is-placed", isActive && Boolean(spot));
}

/** A picture only: nothing in it can be chosen, focused or taken for the piece itself. */
function copyOf(drawing) {
  const copy = drawing.cloneNode(true);
  for (const part of copy.querySelectorAll("*")) {
    for (const name of part.getAttributeNames()) {
      if (/^(id|tabindex|data-(key|place|tooltip|mark-.*))$/.test(name)) part.removeAttribute(name);
    }
  }
  return copy;
}

function describe({ facing, settings, spot, covered, isLegal, hasShape }) {
  const { words, sides } = settings;
  const nameOf = ({ target }) => target.ariaLabel ?? spoken(target);
  const degrees = Math.round((360 * facing.turns) / sides);
  const parts = [
    spoken(facing.drawing),
    facing.flipped && words.flipped,
    degrees && fill(words.turned, { degrees }),
    hasShape && spot?.board.element.closest("[aria-label]")?.ariaLabel,
    covered.map(nameOf).join(" "),
    spot && (isLegal ? words.legal : words.illegal),
  ];
  return parts.filter(Boolean).join(", ");
}
