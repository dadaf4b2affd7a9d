// Draws the status bar's controls, and keeps the focus among them.

import { element, setAttribute } from "./dom.js";

export class Buttons {
  #container;
  #fields;
  #controls = [];
  /** What each child of the container was made from. */
  #drawn = [];

  constructor(container, fields) {
    this.#container = container;
    this.#fields = fields;
  }

  /** Takes controls as controls.js makes them, each with its `onClick`. */
  show(controls, enabled) {
    this.#controls = controls;
    const descriptions = controls.map((control) => JSON.stringify(control));
    if (String(descriptions) !== String(this.#drawn)) this.#draw(descriptions);
    this.#drawn = descriptions;
    // Unlike `disabled`, this leaves a button its focus while a move is on its way.
    this.#container.querySelectorAll("button").forEach((button, index) => {
      setAttribute(
        button,
        "aria-disabled",
        (!enabled || Boolean(controls[index].disabled)) && "true",
      );
    });
  }

  /** What is still wanted is not touched: that would break off a word, or read a button out again. */
  #draw(descriptions) {
    const old = [...this.#container.children];
    const active = document.activeElement;
    const focused = old.find((child) => child.contains(active));
    const unused = new Map(this.#drawn.map((description, index) => [description, old[index]]));
    const made = this.#controls.map((control, index) => {
      const child = unused.get(descriptions[index]) ?? this.#make(control);
      unused.delete(descriptions[index]);
      return child;
    });
    for (const child of old) if (!made.includes(child)) child.remove();
    made.forEach((child, index) => {
      const there = this.#container.children[index] ?? null;
      if (there !== child) this.#container.insertBefore(child, there);
    });

    const bar = this.#container.closest("[tabindex]");
    const drafted = made.find((child) => this.#fields.hasDraft(child.dataset.action));
    if (active === bar) drafted?.querySelector("input")?.focus({ preventScroll: true });
    if (!focused || document.activeElement === active) return;
    const twin = made.find((child) => labelOf(child) === labelOf(focused));
    const heir = twin ?? made[0] ?? bar;
    const inputs = [...heir.querySelectorAll("form :is(input, select)")];
    (inputs.find(({ name }) => name === active.name) ?? inputs[0] ?? heir).focus({ preventScroll: true });
  }

  #make(control) {
    const press = (value) => {
      const index = [...this.#container.children].findIndex((child) => child.contains(button));
      if (!button.hasAttribute("aria-disabled")) this.#controls[index].onClick(value);
    };
    const button = element(
      "button",
      {
        type: control.form ? "submit" : "button",
        class: control.secondary ? "button" : "button primary",
        "data-move": control.move && JSON.stringify(control.move),
        "data-choose": control.mark && JSON.stringify(control.mark),
        "data-action": control.move?.action,
        "data-repeats": control.repeats && "",
        "aria-pressed": control.item && String(control.pressed),
      },
      control.label,
    );
    if (control.count) button.append(element("span", { class: "t-count" }, control.count));
    if (control.form) return this.#fields.form(control.form, button, press);
    button.addEventListener("click", () => press());
    return button;
  }
}

function labelOf(child) {
  return (child.querySelector("button") ?? child).textContent;
}
