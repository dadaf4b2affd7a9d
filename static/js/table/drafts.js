// Keeps the parts of a half-made move for as long as its prompt lasts, so that a reload drops none.

export class Drafts {
  #memory;
  #kept;

  /** `memory` has get() and set(value), and outlasts the page. */
  constructor(memory) {
    this.#memory = memory;
    this.#kept = memory?.get() ?? {};
  }

  get(prompt, name) {
    return prompt !== null && prompt === this.#kept.prompt ? this.#kept[name] : undefined;
  }

  set(prompt, name, value) {
    if (prompt === null) return;
    if (prompt !== this.#kept.prompt) this.#kept = { prompt };
    this.#kept[name] = value;
    this.#memory?.set(this.#kept);
  }
}
