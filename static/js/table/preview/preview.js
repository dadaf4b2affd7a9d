// Takes over from Input the marks of an action that has a preview, until the player confirms.

import { same } from "../offers.js";
import { Display } from "./display.js";
import { enableDragging, enableKeys } from "./gestures.js";
import { Placement } from "./placement.js";
import { findSpots } from "./spots.js";

export class Preview {
  #root;
  #input;
  #display;
  #prompt = null;
  /** By action and given arguments, so that each outlasts a patch. */
  #placements = new Map();
  #current = null;
  /** By placement, the spot of each element; and by element, the placement that it picks. */
  #spots = new Map();
  #pickers = new Map();

  /** `input` has isEnabled(), changed() and confirm(action, args). */
  constructor(root, input) {
    this.#root = root;
    this.#input = input;
    this.#display = new Display(root);
    enableKeys(root, this);
    enableDragging(root, this);
  }

  /** The piece that the player may move now, if any. */
  get placement() {
    return this.#input.isEnabled() ? this.#current : null;
  }

  get isBegun() {
    return Boolean(this.#current?.spot) || this.#current !== this.#unpicked();
  }

  handles(action) {
    return [...this.#placements.values()].some((each) => each.action === action);
  }

  /** Reads a freshly patched page, and takes its own marks out of `marks`. */
  update(actions, prompt, marks) {
    const before = prompt === this.#prompt ? this.#placements : new Map();
    [this.#prompt, this.#placements] = [prompt, new Map()];
    [this.#spots, this.#pickers] = [new Map(), new Map()];
    const taken = new Set();
    for (const element of this.#root.querySelectorAll(".t-preview:not(.t-ghost, .t-ghost *)")) {
      const settings = JSON.parse(element.dataset.preview);
      const action = actions.find(({ name }) => name === settings.action);
      if (!action?.matching(settings.given).length) continue;
      const key = JSON.stringify([settings.action, settings.given]);
      const placement = before.get(key) ?? new Placement();
      const spots = findSpots(this.#claim(placement, action, settings, marks, taken));
      placement.update(element, settings, action, spots);
      this.#placements.set(key, placement);
      this.#spots.set(placement, spots);
    }
    for (const [target, own] of taken.size ? marks : []) {
      marks.set(target, own.filter((mark) => !taken.has(mark)));
    }
    if (!this.#spots.has(this.#current)) this.#current = this.#unpicked();
    this.#display.show(this.#current, false);
  }

  /** Gives the marks that say where: those with the first parameter that is not settled. */
  #claim(placement, action, { turn, flip, given }, marks, taken) {
    const where = action.params.find((name) => name !== turn && name !== flip && !(name in given));
    const spots = [];
    for (const [target, own] of marks) {
      for (const mark of own.filter((each) => each.action === action.name)) {
        const names = Object.keys(mark.args);
        if (names.includes(where)) spots.push([target, mark.args]);
        else if (!names.every((name) => name in given)) continue;
        else if (names.length && names.every((name) => same(given[name], mark.args[name]))) {
          this.#pickers.set(target, placement);
        }
        taken.add(mark);
      }
    }
    return spots;
  }

  /** The placement that needs no picking. */
  #unpicked() {
    const picked = new Set(this.#pickers.values());
    return [...this.#placements.values()].find((each) => !picked.has(each)) ?? null;
  }

  spotOf(target) {
    return this.#spots.get(this.#current)?.get(target);
  }

  /** How a marked element should look. */
  stateOf(target) {
    const [spot, picks] = [this.spotOf(target), this.#pickers.get(target)];
    const selected = picks ? picks === this.#current : Boolean(spot) && spot === this.#current.held;
    return { selected, live: Boolean(picks) || Boolean(spot && this.#current.reachable.has(spot)) };
  }

  /** Gives whether the click was for the preview. With `anywhere`, it need not be a legal spot. */
  choose(target, anywhere) {
    const [spot, picks] = [this.spotOf(target), this.#pickers.get(target)];
    const { selected, live } = this.stateOf(target);
    if (picks) {
      this.clear();
      if (!selected) this.#current = picks;
      this.#changed();
    } else if (spot && (anywhere || live || selected)) {
      this.change((placement) => (selected ? placement.turn(false) : placement.moveTo(spot)), true);
    } else return false;
    return true;
  }

  /** With `focus`, the keyboard stays with the piece. */
  change(how, focus = false) {
    if (!this.placement) return;
    how(this.#current);
    this.#changed();
    if (focus) this.#current.held?.target.focus({ preventScroll: true });
  }

  #changed() {
    this.#display.show(this.#current, true);
    this.#input.changed();
  }

  confirm() {
    if (this.placement?.isLegal) this.#input.confirm(this.#current.action, this.#current.args);
  }

  clear() {
    if (this.#current) this.#current.spot = null;
    this.#current = this.#unpicked();
    this.#display.show(this.#current, false);
  }

  /** The status bar's buttons. */
  controls() {
    const placement = this.#current;
    if (!placement) return [];
    const { turn, flip, words } = placement.settings;
    const button = (label, how, isPossible) => ({
      label,
      secondary: true,
      repeats: true,
      disabled: !isPossible,
      onClick: () => this.change(how),
    });
    const confirm = {
      label: words.confirm,
      disabled: !placement.isLegal,
      move: placement.isLegal ? placement.action.complete(placement.args) : null,
      onClick: () => this.confirm(),
    };
    return [
      turn && button(words.turn, (each) => each.turn(false), placement.next(false)),
      flip && button(words.flip, (each) => each.turn(true), placement.next(true)),
      words.hint && button(words.hint, (each) => each.hint(), true),
      confirm,
    ].filter(Boolean);
  }
}
