// The item that the player is trying out: which way it faces, and where it lies.
// It knows no rule. The server's list of moves says what is legal.

export const SIDE = 5;

export class Preview {
  #shape;
  #legal;
  #hintsGiven = 0;
  /** The arguments of `place`. The compartment is null while the item is still on its card. */
  args = { compartment: null, flip: false, turns: 0, row: 0, column: 0 };

  /** `picture` is a shape such as "##./.##", and `offers` are the arguments of the legal moves. */
  constructor(item, picture, offers) {
    this.item = item;
    this.#shape = picture
      .split("/")
      .flatMap((line, row) => [...line].flatMap((sign, column) => (sign === "#" ? [[row, column]] : [])));
    [this.height, this.width] = sizeOf(this.#shape);
    const placements = offers.flatMap(({ row, column, ...rest }) =>
      row.$one_of.flatMap((row) => column.$one_of.map((column) => ({ ...rest, row, column }))),
    );
    // Of the ways to cover the same cells, the first is kept: it is the least turned.
    this.#legal = new Map(placements.toReversed().map((args) => [this.#footprint(args), args]));
  }

  get fits() {
    return this.#legal.has(this.#footprint(this.args));
  }

  /** The covered cells, as [row, column] in reading order. */
  get cells() {
    return this.#cells(this.args);
  }

  /** The item's cell nearest its middle, counted from its top left. It stays under the finger. */
  get grip() {
    const cells = orient(this.#shape, this.args);
    const [height, width] = sizeOf(cells);
    const distance = ([row, column]) => Math.hypot(row - (height - 1) / 2, column - (width - 1) / 2);
    return cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
  }

  /** Puts the gripped cell on this one, or as near as the walls allow. */
  moveTo({ compartment, row, column }, [down, across] = this.grip) {
    const [height, width] = sizeOf(this.cells);
    this.args = {
      ...this.args,
      compartment,
      row: Math.max(0, Math.min(row - down, SIDE - height)),
      column: Math.max(0, Math.min(column - across, SIDE - width)),
    };
  }

  /** Moves by one cell, and over a divider into the next compartment. */
  step(down, across) {
    const [height, width] = sizeOf(this.cells);
    const { compartment } = this.args;
    const [lower, row] = stepAlong(compartment > 2, this.args.row + down, SIDE - height);
    const [right, column] = stepAlong(compartment % 2 === 0, this.args.column + across, SIDE - width);
    this.args = { ...this.args, compartment: 1 + (lower ? 2 : 0) + (right ? 1 : 0), row, column };
  }

  rotate() {
    this.#face(this.args.flip, this.args.turns + 1);
  }

  /** Mirrors what the player sees. `place` flips before it turns, so the turns are reversed. */
  flip() {
    this.#face(!this.args.flip, 4 - this.args.turns);
  }

  /** Goes to the next legal placement: by compartment, then by the cells that it covers. */
  hint() {
    const footprints = [...this.#legal.keys()].sort();
    this.args = this.#legal.get(footprints[this.#hintsGiven++ % footprints.length]);
  }

  #face(flip, turns) {
    const { compartment, row, column } = this.args;
    const [down, across] = this.grip;
    this.args = { ...this.args, flip, turns: turns % 4 };
    this.moveTo({ compartment, row: row + down, column: column + across });
  }

  #cells({ row, column, ...facing }) {
    return orient(this.#shape, facing).map(([down, across]) => [row + down, column + across]);
  }

  /** The same text for all placements that cover the same cells. */
  #footprint(args) {
    return `${args.compartment}:${this.#cells(args)}`;
  }
}

function orient(shape, { flip, turns }) {
  let cells = shape.map(([row, column]) => [row, flip ? -column : column]);
  for (let turn = 0; turn < turns; turn++) cells = cells.map(([row, column]) => [column, -row]);
  const [top, left] = [0, 1].map((axis) => Math.min(...cells.map((cell) => cell[axis])));
  return cells.map(([row, column]) => [row - top, column - left]).sort();
}

function sizeOf(cells) {
  return [0, 1].map((axis) => new Set(cells.map((cell) => cell[axis])).size);
}

/** Along one axis there are two compartments. Gives [is it in the second, its position there]. */
function stepAlong(inSecond, position, last) {
  if (position < 0) return inSecond ? [false, last] : [false, 0];
  if (position > last) return inSecond ? [true, last] : [true, 0];
  return [inSecond, position];
}
