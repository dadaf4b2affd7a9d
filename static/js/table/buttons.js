// Draws the status bar's controls, and keeps the focus among them.

import { element, setAttribute } from "./dom.js";

export class Buttons {
  #container;
  #controls = [];
  #drawn = "";

  constructor(container) {
    this.#container = container;
  }

  /** Takes controls as controls.js makes them, each with its `onClick`. */
  show(controls, enabled) {
    this.#controls = controls;
    const description = JSON.stringify(controls);
    if (description !== this.#drawn) this.#draw();
    this.#drawn = description;
    // Unlike `disabled`, this leaves a button its focus while a move is on its way.
    this.#container.querySelectorAll("button").forEach((button, index) => {
      setAttribute(
        button,
        "aria-disabled",
        (!enabled || Boolean(controls[index].disabled)) && "true",
      );
    });
  }

  #draw() {
    const old = [...this.#container.children];
    const focused = old.findIndex((child) => child.contains(document.activeElement));
    const made = this.#controls.map((control, index) => this.#make(control, index));
    this.#container.replaceChildren(...made);
    if (focused < 0) return;
    const twin = made.find((child) => child.textContent === old[focused].textContent);
    const heir = twin ?? made[0] ?? this.#container.closest("[tabindex]");
    (heir.querySelector("input, select") ?? heir).focus({ preventScroll: true });
  }

  #make(control, index) {
    const press = (value) => {
      if (!button.hasAttribute("aria-disabled")) this.#controls[index].onClick(value);
    };
    const button = element(
      "button",
      {
        type: control.field ? "submit" : "button",
        class: control.secondary ? "button" : "button primary",
        "data-move": control.move && JSON.stringify(control.move),
        "data-choose": control.mark && JSON.stringify(control.mark),
        "data-action": control.move?.action,
        "aria-pressed": control.item && String(control.pressed),
      },
      control.label,
    );
    if (control.count) button.append(element("span", { class: "t-count" }, control.count));
    if (control.field) return form(control.field, button, press);
    button.addEventListener("click", () => press());
    return button;
  }
}

function form({ action, param, range, values }, button, press) {
  const common = { name: param, "aria-label": button.textContent, required: "" };
  const input = range
    ? element("input", { ...common, type: "number", value: range.min, ...range })
    : element(
        "select",
        common,
        ...values.map(([value, label]) => element("option", { value }, label)),
      );
  const made = element("form", { "data-action": action }, input, button);
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    press({ action, args: { [param]: range ? input.valueAsNumber : JSON.parse(input.value) } });
  });
  return made;
}
