// A piece that the player is trying out: which way it faces, and where it lies.
// It knows no rule. The server's offers say what is legal.

import { same, valuesOf } from "../offers.js";
import { step } from "./spots.js";

export class Placement {
  /** Where it lies: for a piece with a shape, the top left corner of its box. Null in the hand. */
  spot = null;
  index = 0;
  #hintsGiven = 0;
  #spots;
  #legal;

  /** Takes the page as it is now. `element` is what move_preview() drew. */
  update(element, settings, action, spots) {
    Object.assign(this, { element, settings, action });
    const drawings = [...element.querySelectorAll(":scope > .t-facing:not(.t-ghost)")];
    this.facings = drawings.map((drawing, index) => readFacing(drawing, index, settings));
    this.hasShape = "covers" in drawings[0].dataset;
    this.index = Math.min(this.index, drawings.length - 1);
    this.#spots = spots;
    this.#legal = legalFacings(action, settings.given, this.facings, spots);
    this.spot &&= [...spots.values()].find(({ args }) => same(args, this.spot.args)) ?? null;
    this.reachable = new Set();
    for (const [spot, facings] of this.#legal) {
      for (const facing of facings) covered(spot, facing).forEach((each) => this.reachable.add(each));
    }
  }

  get facing() {
    return this.facings[this.index];
  }

  get args() {
    return { ...this.settings.given, ...this.spot?.args, ...this.facing.args };
  }

  get isLegal() {
    return this.#legal.get(this.spot)?.has(this.facing) ?? false;
  }

  get covered() {
    return this.spot ? covered(this.spot, this.facing) : [];
  }

  /** The spot under the piece's middle. */
  get held() {
    const [x, y] = this.facing.grip;
    return this.spot && (this.spot.board.at(this.spot.x + x, this.spot.y + y) ?? this.spot);
  }

  /** Puts the gripped square on this spot, or as near as the walls allow. */
  moveTo(spot, [x, y] = this.facing.grip) {
    if (this.hasShape) this.spot = spot.board.corner(spot.x - x, spot.y - y, this.facing) ?? this.spot;
    else this.spot = spot;
    if (!this.hasShape) this.#face([...this.#turnings(0), ...this.#turnings(0, true)]);
  }

  step(direction) {
    this.spot = step(this.#spots, this.spot, direction, this.facing) ?? this.spot;
  }

  /** The facing that a turn, or a flip, would give. */
  next(flips) {
    const wanted = this.#wanted();
    const choices = flips ? this.#turnings(0, true) : this.#turnings(1).slice(0, -1);
    return flips && !this.settings.flip ? null : choices.find((facing) => wanted.has(facing));
  }

  turn(flips) {
    const { held } = this;
    this.index = (this.next(flips) ?? this.facing).index;
    if (held && this.hasShape) this.moveTo(held);
  }

  /** Goes to the next legal placement, in the order of the squares that they cover. */
  hint() {
    const order = new Map([...this.#spots.values()].map((spot, index) => [spot, index]));
    const ways = new Map();
    for (const facing of this.facings) {
      for (const [spot, facings] of this.#legal) {
        if (!facings.has(facing)) continue;
        const numbers = covered(spot, facing).map((each) => order.get(each));
        if (!this.hasShape) numbers.push(facing.index);
        const key = numbers.map((number) => String(number).padStart(6, "0")).join();
        if (!ways.has(key)) ways.set(key, [spot, facing.index]);
      }
    }
    const keys = [...ways.keys()].sort();
    if (keys.length) [this.spot, this.index] = ways.get(keys[this.#hintsGiven++ % keys.length]);
  }

  /** The facings worth stopping at: those that are legal here, or else anywhere. */
  #wanted() {
    const here = !this.hasShape && this.#legal.get(this.spot);
    return here || new Set([...this.#legal.values()].flatMap((facings) => [...facings]));
  }

  #face(choices) {
    const wanted = this.#wanted();
    this.index = (choices.find((facing) => wanted.has(facing)) ?? this.facing).index;
  }

  /** All turns clockwise from here. A piece is flipped before it is turned, so a mirror reverses them. */
  #turnings(first, mirrored = false) {
    const { sides } = this.settings;
    const { turns, flipped } = this.facing;
    const start = (mirrored ? sides - turns : turns) + first;
    const side = flipped === mirrored ? 0 : sides;
    return Array.from({ length: sides }, (_, more) => this.facings[side + ((start + more) % sides)]);
  }
}

function readFacing(drawing, index, { turn, flip, sides }) {
  const [turns, flipped] = [index % sides, index >= sides];
  const cells = (drawing.dataset.covers ?? "0,0").split(" ").map((cell) => cell.split(",").map(Number));
  const [across, down] = [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  const fromMiddle = ([x, y]) => Math.hypot(x - (across - 1) / 2, y - (down - 1) / 2);
  const grip = cells.reduce((best, cell) => (fromMiddle(cell) < fromMiddle(best) ? cell : best));
  const args = { ...(turn && { [turn]: turns }), ...(flip && { [flip]: flipped }) };
  return { drawing, index, turns, flipped, cells, across, down, grip, args };
}

function covered(spot, { cells }) {
  if (cells.length === 1) return [spot];
  return cells.map(([x, y]) => spot.board.at(spot.x + x, spot.y + y)).filter(Boolean);
}

/** For each spot that has any, the set of its legal facings. One pass over the offers. */
function legalFacings(action, given, facings, spots) {
  const names = Object.keys(spots.values().next().value?.args ?? {});
  const byArgs = Map.groupBy(spots.values(), ({ args }) => JSON.stringify(names.map((name) => args[name])));
  const legal = new Map();
  for (const offer of action.matching(given)) {
    const allows = ([name, value]) => valuesOf(offer[name]).includes(value);
    const allowed = facings.filter(({ args }) => Object.entries(args).every(allows));
    const extend = (rows, name) => rows.flatMap((row) => valuesOf(offer[name]).map((value) => [...row, value]));
    for (const row of allowed.length ? names.reduce(extend, [[]]) : []) {
      for (const spot of byArgs.get(JSON.stringify(row)) ?? []) {
        legal.set(spot, new Set([...(legal.get(spot) ?? []), ...allowed]));
      }
    }
  }
  return legal;
}
