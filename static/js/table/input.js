// Turns the template's marks and the status bar's buttons into moves.

import { Buttons } from "./buttons.js";
import { Choice } from "./choice.js";
import { controlsFor } from "./controls.js";
import { setAttribute } from "./dom.js";
import { enableDragging } from "./drag.js";
import { Fields } from "./fields.js";
import { Keyboard } from "./keyboard.js";
import { same } from "./offers.js";

const STATES = ["is-live", "is-selected", "is-not-allowed", "is-draggable"];

export class Input {
  #root;
  #words;
  #send;
  #drafts;
  #choice = new Choice();
  #buttons;
  #fields;
  #keyboard;
  #preview = null;
  #marks = new Map();
  #actions = [];
  #prompt = null;
  #enabled = false;
  #script = { handles: [], buttons: [] };

  constructor(root, words, drafts, send, refuse) {
    this.#root = root;
    this.#words = words;
    this.#send = send;
    this.#drafts = drafts;
    this.#fields = new Fields(words, refuse);
    this.#buttons = new Buttons(root.querySelector(".t-buttons"), this.#fields);
    this.#keyboard = new Keyboard(root, (target) => this.choose(target));
    enableDragging(root, (target) => this.choose(target));
    root.addEventListener("click", (event) => {
      const target = event.target.closest(".is-marked");
      if (target) this.choose(target);
    });
    document.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape" && !document.querySelector("dialog[open]")) this.cancel();
    });
  }

  /** `make` gives the Preview, from what it needs of this. */
  addPreview(make) {
    this.#preview = make({
      isEnabled: () => this.#enabled,
      changed: () => {
        this.#choice.replay([]);
        this.#show();
      },
      confirm: (action, args) => {
        const move = action.complete(args);
        if (move) this.#send(move);
        else this.#click({ marks: [{ action: action.name, args }], source: Symbol() });
      },
    });
  }

  /** Reads the marks of a freshly patched page. A selection lasts as long as the prompt does. */
  update(actions, prompt) {
    const unmarked = new Set(this.#marks.keys());
    this.#marks = findMarks(this.#root);
    for (const target of this.#marks.keys()) unmarked.delete(target);
    unmarked.forEach(release);
    this.#preview?.update(actions, prompt, this.#marks);
    if (prompt !== this.#prompt) this.#choice.clicks = (this.#drafts.get(prompt, "clicks") ?? []).map(revive);
    this.#prompt = prompt;
    this.#actions = actions;
    this.#choice.update(actions, [...this.#marks.values()].flat());
    this.#choice.clicks.forEach((click) => this.#findSourceAgain(click));
    this.#show();
  }

  /** Whether a move is half made. */
  get isChoosing() {
    return this.#choice.clicks.length > 0;
  }

  enable(enabled) {
    this.#enabled = enabled;
    this.#show();
  }

  /** Takes game.js's `handles` or its `buttons`. */
  script(settings) {
    Object.assign(this.#script, settings);
    this.#show();
  }

  cancel() {
    if (!this.#enabled) return;
    this.clear();
  }

  clear() {
    this.#preview?.clear();
    this.#choice.replay([]);
    this.#show();
  }

  /** To be called once a request is over. A text that was not played can be corrected in place. */
  finish(action, wasAccepted) {
    if (wasAccepted) {
      const isOver = (name) => name === action || !this.#actions.some((each) => each.name === name);
      this.#fields.forget(this.#root.querySelector(".t-buttons"), isOver);
    } else if (this.#controls().some(({ completes, form }) => completes && form.action === action)) {
      return;
    }
    this.clear();
  }

  /** Acts on a marked element. */
  choose(target) {
    if (!this.#enabled || !this.#marks.has(target)) return;
    const marks = this.#marks.get(target);
    const isNext = this.#choice.clicks.length > 0 && this.#choice.preview(marks).live;
    if (!isNext && this.#preview?.choose(target, !marks.length)) return;
    this.#click({ marks, source: target });
  }

  #click(click, isButton = false) {
    const earlier = this.#clickOn(click.source);
    const leadsOn =
      earlier && !this.#choice.isPicked(earlier) && this.#choice.preview(click.marks).live;
    let move = null;
    if (earlier && !leadsOn) this.#choice.undo(earlier);
    else move = this.#choice.click(click);
    if (isButton && !move) {
      const [{ action, args, open }] = this.#choice.candidates;
      if (!open) move = action.complete(args);
    }
    this.#show();
    if (move) this.#send(move);
  }

  #clickOn(source) {
    return this.#choice.clicks.find((click) => click.source === source);
  }

  /** A patch may have replaced the element that was clicked. */
  #findSourceAgain(click) {
    if (!(click.source instanceof Element) || same(this.#marks.get(click.source), click.marks))
      return;
    const twins = [...this.#marks].filter(([, marks]) => same(marks, click.marks));
    click.source = twins.map(([target]) => target).find((target) => !this.#clickOn(target));
  }

  #show() {
    if (!this.#choice.candidates) return;
    if (this.#enabled) this.#keepDraft();
    const reachable = new Set();
    for (const [target, marks] of this.#marks) {
      if (this.#showMarked(target, marks)) reachable.add(target);
    }
    this.#keyboard.update([...this.#marks.keys()], reachable);
    this.#buttons.show(this.#controls(), this.#enabled);
  }

  /** A whole move is sent by its last click, so it would come back with no way to send it. */
  #keepDraft() {
    const { clicks, wholeMove } = this.#choice;
    this.#drafts.set(this.#prompt, "clicks", wholeMove ? [] : clicks.map(describe));
  }

  /** Gives whether the element is worth a tab stop. */
  #showMarked(target, marks) {
    const { next, anew, live, restarts } = this.#choice.preview(marks);
    const click = this.#clickOn(target);
    const previewed = this.#preview?.stateOf(target);
    const isSelected = Boolean(click || previewed?.selected);
    const isLive = Boolean(live || previewed?.live) && !isSelected;
    const needsMore = ({ action, args, open }) => !open && !action.complete(args);
    target.classList.add("is-marked");
    target.classList.toggle("is-selected", isSelected);
    target.classList.toggle("is-live", isLive);
    target.classList.toggle("is-not-allowed", next.length > 0 && !isLive && !restarts && !isSelected);
    target.classList.toggle(
      "is-draggable",
      click
        ? !this.#choice.isPicked(click)
        : live
          ? next.some(needsMore)
          : restarts && anew.some(needsMore),
    );
    if (!target.matches("button")) setAttribute(target, "role", "button");
    setAttribute(target, "aria-pressed", isSelected && "true");
    setAttribute(target, "aria-describedby", isLive && "t-live-note");
    setAttribute(target, "data-order", click && this.#orderOf(click));
    return isLive || restarts || isSelected;
  }

  /** An item's position in a Pick whose order matters. */
  #orderOf(click) {
    const [{ action, args, open }] = this.#choice.candidates;
    if (!open || !action.matching(args, open)[0]?.[open].ordered) return null;
    return (
      this.#choice.clicks.filter((other) => this.#choice.isPicked(other)).indexOf(click) + 1 || null
    );
  }

  #controls() {
    // What a preview leaves open is asked for once it is confirmed.
    const preview = this.#choice.clicks.length ? null : this.#preview;
    const unhandled = this.#actions.filter(
      (action) => !this.#script.handles.includes(action.name) && !preview?.handles(action),
    );
    const controls = controlsFor(this.#choice, unhandled).map((control) => ({
      ...control,
      pressed: Boolean(control.item && this.#clickOn(control.item)),
      onClick: (mark = control.mark) => {
        if (control.completes) this.#send({ ...mark, args: { ...control.completes, ...mark.args } });
        else if (mark) this.#click({ marks: [mark], source: control.item ?? Symbol() }, true);
        else this.#send(control.move);
      },
    }));
    controls.unshift(...(preview?.controls() ?? []));
    for (const { label, onClick, primary, disabled } of this.#script.buttons) {
      controls.push({ label, onClick, disabled, secondary: !primary });
    }
    if (this.#choice.clicks.length || preview?.isBegun) {
      controls.push({ label: this.#words.cancel, secondary: true, onClick: () => this.cancel() });
    }
    return controls;
  }
}

/** A click as JSON. Its source is an element, the name of an item's button, or a symbol. */
function describe({ marks, source }) {
  return { marks, item: typeof source === "string" ? source : null, isOnBoard: source instanceof Element };
}

/** An element that is not on the page makes `update` look for the one with these marks. */
function revive({ marks, item, isOnBoard }) {
  return { marks, source: item ?? (isOnBoard ? document.createElement("div") : Symbol()) };
}

function findMarks(root) {
  const found = new Map();
  for (const target of root.querySelectorAll("[data-game-area] *")) {
    const names = target.getAttributeNames().filter((name) => name.startsWith("data-mark-"));
    if (!names.length || target.closest(".t-ghost, .t-log")) continue;
    const marks = names.map((name) => JSON.parse(target.getAttribute(name)));
    found.set(
      target,
      marks.map(([action, args]) => ({ action, args })),
    );
  }
  return found;
}

function release(target) {
  target.classList.remove("is-marked", ...STATES);
  for (const name of ["role", "aria-pressed", "aria-describedby", "data-order"]) {
    target.removeAttribute(name);
  }
  setAttribute(target, "tabindex", target === document.activeElement && "-1");
}
