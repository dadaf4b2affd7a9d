// The marked elements on which a previewed piece can be put, and how they lie to one another.

import { centreOf } from "../geometry.js";

/** The spots of one grid or map. A spot is {target, args, board, x, y}. */
class Board {
  #spots = new Map();
  left = Infinity;
  top = Infinity;
  right = -Infinity;
  bottom = -Infinity;

  constructor(element) {
    this.element = element;
  }

  add(spot) {
    this.#spots.set(`${spot.x},${spot.y}`, spot);
    this.left = Math.min(this.left, spot.x);
    this.top = Math.min(this.top, spot.y);
    this.right = Math.max(this.right, spot.x);
    this.bottom = Math.max(this.bottom, spot.y);
  }

  at(x, y) {
    return this.#spots.get(`${x},${y}`);
  }

  /** The corner nearest to x, y that keeps a box of this size inside a grid. A map has no walls. */
  corner(x, y, { across, down }) {
    if (this.element.matches(".t-map")) return this.at(x, y);
    return this.at(
      Math.max(this.left, Math.min(x, this.right - across + 1)),
      Math.max(this.top, Math.min(y, this.bottom - down + 1)),
    );
  }
}

/** Takes [element, arguments] pairs, and gives each element's spot. */
export function findSpots(marked) {
  const boards = new Map();
  const spots = new Map();
  for (const [target, args] of marked) {
    const cell = target.closest(".t-cell");
    const element = cell?.closest(".t-grid, .t-map, .t-hex-grid") ?? target;
    if (!boards.has(element)) boards.set(element, new Board(element));
    const [x, y] = cell ? positionOf(cell) : [0, 0];
    const spot = { target, args, board: boards.get(element), x, y };
    spot.board.add(spot);
    spots.set(target, spot);
  }
  return spots;
}

function positionOf(cell) {
  const grid = cell.parentElement;
  if (!grid.matches(".t-grid")) return cell.dataset.cell.split(",").map(Number);
  const index = [...grid.children].indexOf(cell);
  const columns = Number(grid.style.getPropertyValue("--columns"));
  return [index % columns, Math.floor(index / columns)];
}

/** The corner one step on, which may be in the next grid that lies that way. */
export function step(spots, { board, x, y }, [right, down], size) {
  const next = board.corner(x + right, y + down, size);
  if (next !== board.at(x, y)) return next;
  const here = board.element.getBoundingClientRect();
  const middle = centreOf(board.element);
  let [nearest, least] = [null, Infinity];
  for (const other of new Set([...spots.values()].map((spot) => spot.board))) {
    const there = centreOf(other.element);
    const [across, along] = [there.x - middle.x, there.y - middle.y];
    const ahead = across * right + along * down;
    const inLine = right ? Math.abs(along) < here.height / 2 : Math.abs(across) < here.width / 2;
    if (inLine && ahead > 1 && ahead < least) [nearest, least] = [other, ahead];
  }
  return nearest?.corner(right ? -right * Infinity : x, down ? -down * Infinity : y, size);
}
