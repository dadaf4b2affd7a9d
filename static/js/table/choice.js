// The move that a player is putting together, click by click. Knows nothing of the page.
//
// A mark is {action, args}. A click is {marks, source}, where the source is whatever was clicked.
// A candidate is an action with the arguments that the clicks have given it so far.

import { same } from "./offers.js";

export class Choice {
  clicks = [];
  #actions = [];
  #marked = new Set();
  #fresh = [];

  /** Takes the offered actions and the page's marks, and keeps the clicks if they still fit. */
  update(actions, marks) {
    this.#actions = actions;
    this.#marked = new Set();
    for (const { action, args } of marks) {
      const names = Object.keys(args);
      for (const name of names.length ? names : [""]) this.#marked.add(`${action} ${name}`);
    }
    this.#fresh = this.#actions.map((action) => ({
      action,
      args: {},
      armed: !this.isMarked(action, ""),
      open: null,
    }));
    this.replay(this.clicks);
  }

  /** Whether some element on the page gives this parameter ("" for the action itself). */
  isMarked(action, param) {
    return this.#marked.has(`${action.name} ${param}`);
  }

  replay(clicks) {
    const follow = (candidates, click) => preferLegal(advance(candidates, click.marks));
    this.candidates = clicks.reduce(follow, this.#fresh);
    this.clicks = clicks;
    if (clicks.length && !this.candidates.length) this.replay([]);
  }

  /** What a click on these marks would lead to: as the next click, and as a first one. */
  preview(marks) {
    const next = advance(this.candidates, marks);
    const anew = this.clicks.length ? advance(this.#fresh, marks) : [];
    return { next, anew, live: next.some(isLegal), restarts: anew.some(isLegal) };
  }

  /** Takes a click back. Later ones go with it, except among the items of a Pick. */
  undo(click) {
    const index = this.clicks.indexOf(click);
    const later = this.isPicked(click) ? this.clicks.slice(index + 1) : [];
    this.replay([...this.clicks.slice(0, index), ...later.filter((other) => this.isPicked(other))]);
  }

  isPicked({ marks }) {
    return this.candidates.some(({ action, open }) =>
      marks.some((mark) => mark.action === action.name && open in mark.args),
    );
  }

  /** Adds a click. Gives the move to send now, if there is one. */
  click(click) {
    const { next, anew, live, restarts } = this.preview(click.marks);
    if (live) this.replay([...this.clicks, click]);
    else if (next.some((candidate) => candidate.open)) return this.#swapOnlyItem(click);
    else if (restarts) this.replay([click]);
    else return this.#insist(next.length ? [...this.clicks, click] : [click], [...next, ...anew]);
    return this.wholeMove;
  }

  /** The move that the clicks have made, unless it needs more of them, or a button. */
  get wholeMove() {
    if (!this.clicks.length) return null;
    const [{ action, args }, ...others] = this.candidates;
    const needsButton = others.length || action.confirm || action.picks.length;
    return needsButton ? null : action.complete(args);
  }

  /** In a Pick of one, a click on another item replaces the first. */
  #swapOnlyItem(click) {
    const [{ args, open }] = this.candidates;
    if (args[open]?.length !== 1) return null;
    const clicks = this.clicks;
    this.replay(clicks.slice(0, -1));
    this.replay(this.preview(click.marks).live ? [...this.clicks, click] : clicks);
    return null;
  }

  /** A move that is not legal may still be made, for only the server can say why it is not. */
  #insist(clicks, candidates) {
    const whole = candidates.find(({ action, args }) =>
      action.params.every((name) => name in args),
    );
    if (whole) return { action: whole.action.name, args: whole.args };
    if (candidates.length) this.replay(clicks);
    return null;
  }
}

export function isLegal({ action, args, open }) {
  return action.matching(args, open).length > 0;
}

export function nextParam({ action, args }) {
  return action.params.find((name) => !(name in args));
}

function preferLegal(candidates) {
  return candidates.some(isLegal) ? candidates.filter(isLegal) : candidates;
}

function advance(candidates, marks) {
  return candidates.flatMap((candidate) =>
    marks
      .filter((mark) => mark.action === candidate.action.name)
      .map((mark) => extend(candidate, mark.args))
      .filter(Boolean),
  );
}

/** The candidate with a mark's arguments added, or null if it is not that mark's turn. */
function extend(candidate, given) {
  const { action, armed, open } = candidate;
  if (!Object.keys(given).length) return armed ? null : { ...candidate, armed: true };
  const adding = open !== null && open in given;
  if (!armed || !(adding || nextParam(candidate) in given)) return null;
  if (open !== null && !adding && !action.matching(candidate.args).length) return null;

  const extended = { ...candidate, args: { ...candidate.args }, open: null };
  for (const [name, value] of Object.entries(given)) {
    if (action.picks.includes(name)) {
      extended.args[name] = [...(extended.args[name] ?? []), value];
      extended.open = name;
    } else if (name in extended.args && !same(extended.args[name], value)) return null;
    else extended.args[name] = value;
  }
  return extended;
}
