// Marks the last move on any board, by comparing its pieces and places before and after.

import { parse } from "./dom.js";

/** More changes than this are a new deal or round, not a move. */
const MOST_MARKS = 12;
/** A game that has these marks its moves itself. */
const OWN_MARKS = ".t-cell:is(.is-highlighted, .is-last)";
const IGNORED = ".t-map-cells, .t-hand, .t-ghost, .t-preview-piece, .t-look-body, dialog";
const CELL = ".t-cell[data-cell]";
const BOARD = 3;

export class LastMove {
  #board;
  #isSeated;
  #marked = [];
  #isOwn = false;

  constructor(root) {
    this.#board = root.querySelector(".t-board");
    this.#isSeated = Number(root.dataset.viewer) > 0;
  }

  /** Runs `draw`, and marks what it changes. A player sees all the others' moves since their own. */
  around(draw, { isOwn }) {
    const before = survey(this.#board);
    const result = draw();
    const after = survey(this.#board);
    const changed = changes(before, after);
    if (changed.length || (isOwn && !this.#isOwn)) {
      const adds = this.#isSeated && !isOwn && !this.#isOwn && changed.length <= MOST_MARKS;
      const earlier = adds ? this.#marked.filter((id) => !changed.includes(id)) : [];
      this.#marked = changed.length > MOST_MARKS ? [] : [...earlier, ...changed].slice(-MOST_MARKS);
      this.#isOwn = isOwn;
    }
    this.#show(after);
    return result;
  }

  /** Marks what differs between two pages, of which the later is being shown. */
  compare(earlier, later) {
    const changed = changes(survey(parse(earlier[BOARD])), survey(parse(later[BOARD])));
    this.#marked = changed.length > MOST_MARKS ? [] : changed;
    this.#show(survey(this.#board));
  }

  clear() {
    this.#marked = [];
    this.#show(new Map());
  }

  #show(found) {
    if (this.#board.querySelector(OWN_MARKS)) this.#marked = [];
    const wanted = this.#marked.map((id) => found.get(id)?.element).filter(Boolean);
    for (const old of this.#board.querySelectorAll("[data-last-move]")) delete old.dataset.lastMove;
    for (const each of wanted) each.dataset.lastMove = "";
  }
}

/** Pieces that are new where they lie or have turned over; failing those, places that look different. */
function changes(before, after) {
  const differing = [...after].filter(([id, { looks }]) => before.get(id)?.looks !== looks);
  const pieces = differing.filter(([, { isPiece }]) => isPiece);
  const places = differing.filter(([id]) => before.has(id));
  return (pieces.length ? pieces : places).map(([id]) => id);
}

/** Each piece and place, under a name that says where it is. */
function survey(board) {
  const found = new Map();
  const twins = new Map();
  const add = (name, entry) => {
    twins.set(name, (twins.get(name) ?? 0) + 1);
    found.set(`${name}#${twins.get(name)}`, entry);
  };
  const visit = (parent, path, isInPlace) => {
    for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
      if (element.matches(IGNORED)) continue;
      const { key, face, cell, place, seat } = element.dataset ?? {};
      const mark = !isInPlace && markOf(element);
      const isPlace = key === undefined && (mark || element.matches(CELL));
      const index = element.cellIndex ?? element.rowIndex;
      const here = `${path}/${key ?? cell ?? place ?? seat ?? index ?? element.localName}`;
      if (key !== undefined) add(`piece ${here}`, { element, looks: face ?? "", isPiece: true });
      else if (isPlace) add(`place ${here} ${mark}`, { element, looks: looksOf(element) });
      visit(element, key === undefined && !isPlace ? here + kindOf(element) : here, isInPlace || isPlace);
    }
  };
  visit(board, "", false);
  return found;
}

/** A mark with arguments stands for a place. One without is a button or a pile. */
function markOf(element) {
  const name = element.getAttributeNames().find((each) => /^data-mark-.+-/.test(each));
  return name ? element.getAttribute(name) : "";
}

/** Classes such as is-live come and go. */
function kindOf(element) {
  return `.${[...element.classList].find((name) => !name.startsWith("is-")) ?? ""}`;
}

function looksOf(place) {
  const classes = [place, ...place.querySelectorAll("*")].map((each) => each.getAttribute("class"));
  return `${classes.join(" ")} ${place.textContent}`;
}
