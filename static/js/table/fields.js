// The status bar's forms, which ask for a text, a number or one of many values.

import { element, fill, setAttribute } from "./dom.js";

export class Fields {
  #words;
  #refuse;
  /** By action and then by parameter, what has been entered and not yet played. */
  #drafts = new Map();

  constructor(words, refuse) {
    this.#words = words;
    this.#refuse = refuse;
  }

  /** Takes a control's `form`. `submit` gets the mark that the entered values amount to. */
  form({ action, fields }, button, submit) {
    const made = element("form", { "data-action": action });
    for (const field of fields) {
      const isMain = fields.length === 1 || field.maxLength;
      const label = isMain ? button.textContent : field.param.replaceAll("_", " ");
      made.append(this.#input(field, { name: field.param, "aria-label": label, required: "" }));
    }
    made.append(button);
    const inputs = made.querySelectorAll("input, select");
    if (fields.some((field) => field.maxLength)) this.#keepDraft(action, made, inputs);
    made.addEventListener("submit", (event) => {
      event.preventDefault();
      const values = fields.map((field, index) => read(field, inputs[index]));
      const objection = fields.map((each, index) => this.#objection(each, values[index])).find(Boolean);
      if (objection) return this.#refuse(objection);
      submit({ action, args: Object.fromEntries(fields.map(({ param }, index) => [param, values[index]])) });
    });
    return made;
  }

  hasDraft(action) {
    return this.#drafts.has(action);
  }

  /** Drops the drafts of the actions that `isOver` picks, and empties their forms. */
  forget(container, isOver) {
    for (const form of container.querySelectorAll("form")) {
      if (!this.hasDraft(form.dataset.action) || !isOver(form.dataset.action)) continue;
      HTMLFormElement.prototype.reset.call(form); // a parameter may be called "reset"
      recount(form);
    }
    for (const action of this.#drafts.keys()) if (isOver(action)) this.#drafts.delete(action);
  }

  #input({ maxLength, range, values }, common) {
    if (maxLength) return this.#textField(maxLength, common);
    if (range) return element("input", { ...common, type: "number", value: range.min, ...range });
    return element("select", common, ...values.map(([value, label]) => element("option", { value }, label)));
  }

  /** It has no `maxlength`, which would cut a paste short and count an emoji twice. */
  #textField(maxLength, common) {
    const input = element("input", {
      ...common,
      type: "text",
      dir: "auto",
      autocomplete: "off",
      enterkeyhint: "send",
      placeholder: this.#words.type,
    });
    const count = element("span", { class: "t-left", "aria-hidden": "true" });
    input.addEventListener("input", () => {
      const left = maxLength - lengthOf(input.value.trim());
      count.textContent = String(left).replace("-", "−");
      count.title = fill(this.#words.charactersLeft, { n: left });
      setAttribute(input, "aria-description", count.title);
      setAttribute(input, "aria-invalid", left < 0 && "true");
    });
    return element("span", { class: "t-text", style: `--length:${maxLength}` }, input, count);
  }

  #keepDraft(action, form, inputs) {
    for (const input of inputs) {
      const draft = this.#drafts.get(action)?.get(input.name);
      const isGone = input.options && ![...input.options].some(({ value }) => value === draft);
      if (draft !== undefined && !isGone) input.value = draft;
    }
    recount(form);
    form.addEventListener("input", () => {
      this.#drafts.set(action, new Map([...inputs].map(({ name, value }) => [name, value])));
    });
  }

  #objection({ maxLength: limit }, value) {
    const length = limit ? lengthOf(value) : 0;
    return length > limit ? fill(this.#words.tooLong, { length, limit }) : null;
  }
}

function recount(form) {
  for (const input of form.querySelectorAll(".t-text input")) input.dispatchEvent(new Event("input"));
}

/** Phones put a space after a suggested word. */
function read({ maxLength, range }, input) {
  if (maxLength) return input.value.trim();
  return range ? input.valueAsNumber : JSON.parse(input.value);
}

/** In code points, as the server counts. */
function lengthOf(text) {
  return [...text].length;
}
