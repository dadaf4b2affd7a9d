// Opens a close look at a card by hover, long press or key, and keeps those from being moves.
//
// Its listeners capture on the window, so they come before all that select, drag or pan.

import { element, readJson, setAttribute } from "../dom.js";
import { enlarge } from "./enlargement.js";
import { onTheTable, wordsOf } from "./shared.js";

const CARD = "[data-close-look]";
const HOVER = 500;
const LONG_PRESS = 450;
const SLACK = 8;
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const CLOSING = ["z", "Z", "Enter", " ", "Escape"];

export function start(root, announce) {
  const look = new CloseLook(root, announce);
  return () => look.update();
}

class CloseLook {
  #root;
  #announce;
  #words;
  #button;
  /** The {card} on show, what it was opened {by}, and a way to {remove} it. */
  #shown = null;
  #timer;
  #hovered = null;
  /** Where a finger came down on a card, until that is a tap, a drag or a long press. */
  #press = null;
  #ownsClick = false;

  constructor(root, announce) {
    this.#root = root;
    this.#announce = announce;
    this.#words = readJson(root, ".t-words");
    const attributes = { type: "button", class: "button small t-look-button" };
    this.#button = element("button", attributes, this.#words.look);
    this.#button.addEventListener("click", () => this.#browse(this.#cards()[0]));
    root.querySelector(".t-frame").prepend(this.#button);

    const listen = (name, listener) => addEventListener(name, listener, { capture: true });
    listen("pointerdown", (event) => this.#onDown(event));
    listen("pointermove", (event) => this.#onMove(event));
    listen("pointerup", () => this.#stopWaiting());
    listen("pointercancel", (event) => event.isTrusted && this.#stopWaiting());
    listen("contextmenu", (event) => this.#onMenu(event));
    listen("click", (event) => this.#onClick(event));
    listen("keydown", (event) => this.#onKey(event));
    listen("scroll", () => this.#shown?.by === "hover" && this.#close());
    addEventListener("resize", () => this.update());
    root.addEventListener("mouseleave", () => this.#hover(null));
  }

  update() {
    for (const card of this.#root.querySelectorAll("[data-close-look=body]")) {
      card.removeAttribute("data-close-look");
      if (!card.dataset.tooltip) card.removeAttribute("aria-description");
    }
    for (const body of this.#root.querySelectorAll(".t-look-body")) {
      const card = body.parentElement;
      card.dataset.closeLook ??= "body";
      if (!card.dataset.tooltip) setAttribute(card, "aria-description", wordsOf(body));
    }
    this.#button.hidden = !onTheTable(this.#root, CARD).length;
    if (this.#shown) this.#open(this.#shown.card, this.#shown.by);
  }

  #cards() {
    return onTheTable(this.#root, CARD).filter((card) => card.getClientRects().length);
  }

  #open(card, by) {
    this.#close();
    if (!card?.matches(CARD) || !card.getClientRects().length) return;
    const hint = by === "key" && this.#words.lookKeys;
    this.#shown = { card, by, remove: enlarge(this.#root, card, { isBeside: by === "hover", hint }) };
  }

  #close() {
    this.#stopWaiting();
    this.#shown?.remove();
    this.#shown = null;
  }

  #stopWaiting() {
    clearTimeout(this.#timer);
    this.#press = null;
  }

  get #isModal() {
    return Boolean(this.#shown) && this.#shown.by !== "hover";
  }

  #hover(card) {
    if (card === this.#hovered || this.#isModal) return;
    const delay = this.#shown ? 0 : HOVER;
    this.#hovered = card;
    this.#close();
    if (card) this.#timer = setTimeout(() => this.#open(card, "hover"), delay);
  }

  #onDown(event) {
    this.#ownsClick = this.#isModal;
    if (this.#isModal) event.stopPropagation();
    this.#close();
    const card = event.target.closest?.(CARD);
    if (!card || this.#ownsClick || event.pointerType === "mouse" || !event.isPrimary) return;
    this.#press = event;
    this.#timer = setTimeout(() => this.#onLongPress(), LONG_PRESS);
  }

  #onMove({ target, pointerType, buttons, clientX, clientY }) {
    const press = this.#press;
    if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) >= SLACK) {
      this.#stopWaiting();
    }
    if (pointerType !== "touch" && !buttons) this.#hover(target.closest?.(CARD) ?? null);
  }

  #onLongPress() {
    const { target, pointerId, pointerType } = this.#press;
    this.#open(target.closest(CARD), "press");
    this.#ownsClick = true;
    // Whatever would drag the card or pan the map under this finger lets go of it.
    const cancel = new PointerEvent("pointercancel", { bubbles: true, pointerId, pointerType });
    (target.isConnected ? target : window).dispatchEvent(cancel);
  }

  /** Android's own long press may come first. */
  #onMenu(event) {
    if (this.#press) this.#onLongPress();
    if (this.#shown?.by === "press") event.preventDefault();
  }

  #onClick(event) {
    if (!this.#ownsClick && !this.#isModal) return;
    // A screen reader clicks without a pointer.
    if (!this.#ownsClick) this.#close();
    this.#ownsClick = false;
    if (!this.#isModal) dispatchEvent(new CustomEvent("tap:used")); // it closed the look
    swallow(event);
  }

  #onKey(event) {
    const { key, target } = event;
    this.#ownsClick = false;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (this.#isModal) return this.#onModalKey(event);
    if (key === "Escape") this.#close();
    if (key?.toLowerCase() !== "z" || target.matches("input, textarea, select")) return;
    const card = target.closest(CARD) ?? (target.matches(".is-marked") && target.querySelector(CARD));
    if (!card) return;
    swallow(event);
    if (!event.repeat) this.#browse(card);
  }

  #onModalKey(event) {
    if (event.key === "Shift") return;
    if (event.key in STEPS) {
      const cards = this.#cards();
      this.#browse(cards.at((cards.indexOf(this.#shown.card) + STEPS[event.key]) % cards.length));
    } else if (!event.repeat) this.#close();
    if (event.key in STEPS || CLOSING.includes(event.key)) swallow(event);
  }

  #browse(card) {
    const isFirst = this.#shown?.by !== "key";
    this.#open(card, "key");
    if (!this.#shown) return;
    const body = card.querySelector(":scope > .t-look-body");
    const sentences = [wordsOf(body ?? card), card.dataset.tooltip, isFirst && this.#words.lookKeys];
    sentences.filter(Boolean).forEach((sentence) => this.#announce(sentence));
  }
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
