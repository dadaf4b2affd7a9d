// What the server offers a player: which arguments each action accepts now.

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** One action of the current state. An argument of an offer is a value or a lazy choice. */
export class Offered {
  constructor(name, { params, label, confirm, names = {}, ends_turn: endsTurn, after }, rows) {
    Object.assign(this, { name, params, label, confirm, names, endsTurn, after });
    const named = (row) => Object.fromEntries(params.map((param, index) => [param, row[index]]));
    this.offers = rows.map(named);
    this.picks = params.filter((param) => this.offers.some((offer) => offer[param]?.$pick));
    this.texts = params.filter((param) => this.offers.some((offer) => offer[param]?.$free_text));
  }

  /** An argument in words. `names` has, by parameter, players' names or the game's labels. */
  show(param, value) {
    if (Array.isArray(value)) return value.map((item) => this.show(param, item)).join(", ");
    // Isolated, so that a right-to-left text does not reorder the words around it.
    if (this.texts.includes(param)) return `\u2068${value}\u2069`;
    return this.names[param]?.[value] ?? String(value);
  }

  /** The offers that agree with these arguments. The Pick named `open` may still be short. */
  matching(args, open = null) {
    const chosen = Object.entries(args);
    return this.offers.filter((offer) =>
      chosen.every(([name, value]) => accepts(offer[name], value, name === open)),
    );
  }

  /** The whole move, if these arguments need no more. A Pick that may be empty needs nothing. */
  complete(args) {
    for (const offer of this.matching(args)) {
      const missing = Object.keys(offer).filter((name) => !(name in args));
      if (missing.every((name) => offer[name]?.$pick && offer[name].min === 0)) {
        const empty = Object.fromEntries(missing.map((name) => [name, []]));
        return { action: this.name, args: { ...args, ...empty } };
      }
    }
    return null;
  }
}

function accepts(offered, value, mayBeShort) {
  if (offered?.$free_text) return typeof value === "string";
  if (offered?.$one_of) return offered.$one_of.some((item) => same(item, value));
  if (offered?.$range) {
    const index = (value - offered.$range[0]) / offered.$range[2];
    return Number.isInteger(index) && index >= 0 && index < rangeLength(offered.$range);
  }
  if (!offered?.$pick) return same(offered, value);
  const left = [...offered.$pick];
  const take = (item) => {
    const index = left.findIndex((candidate) => same(candidate, item));
    return index >= 0 && left.splice(index, 1);
  };
  const enough = mayBeShort || value.length >= offered.min;
  return enough && value.length <= offered.max && value.every(take);
}

export function rangeLength([start, stop, step]) {
  return Math.max(0, Math.ceil((stop - start) / step));
}

/** The values that an offered argument allows; for a Pick, its items. */
export function valuesOf(offered) {
  if (!offered?.$range) return offered?.$one_of ?? offered?.$pick ?? [offered];
  const [start, , step] = offered.$range;
  return Array.from({ length: rangeLength(offered.$range) }, (_, index) => start + index * step);
}
