// The controls for a player's standing answers: a list beside the board, and buttons when asked.

import { setAttribute } from "./dom.js";

export class Standing {
  #list;
  #whenAsked;
  #asked = null;
  #stored = [];
  /** By state, the answers that are chosen and that the server has not confirmed yet. */
  #chosen = new Map();

  constructor(root, choose) {
    this.#list = root.querySelector(".t-standing");
    this.#whenAsked = root.querySelector(".t-from-now-on");
    this.#list.addEventListener("change", ({ target }) => choose(target.name, target.value));
    for (const button of this.#whenAsked.querySelectorAll("button")) {
      button.addEventListener("click", () => {
        choose(this.#asked, button.getAttribute("aria-pressed") === "true" ? "ask" : button.value);
      });
    }
  }

  /** Takes the server's [{state, title, answer}]. */
  update(answers) {
    const names = (list) => JSON.stringify(list.map(({ state, title }) => [state, title]));
    if (names(answers) !== names(this.#stored)) {
      this.#list.querySelector("div").replaceChildren(...answers.map((each) => this.#row(each)));
    }
    this.#stored = answers;
    this.#show();
  }

  /** Takes the reaction that the player is asked about, or null. */
  ask(state) {
    this.#asked = state;
    this.#show();
  }

  /** Shows an answer in place of the stored one, or with null no longer. */
  preview(state, answer) {
    this.#chosen.set(state, answer);
    this.#show();
  }

  /** Ends a preview. The server's word that it is stored may come before the update does. */
  settle(state, answer, isStored) {
    if (this.#chosen.get(state) === answer) this.#chosen.delete(state);
    const stored = (each) => (isStored && each.state === state ? { ...each, answer } : each);
    this.update(this.#stored.map(stored));
  }

  #row({ state, title }) {
    const row = this.#list.querySelector("template").content.cloneNode(true);
    row.querySelector("span").textContent = title;
    row.querySelector("select").name = state;
    return row;
  }

  #show() {
    const answerTo = (state) =>
      this.#chosen.get(state) ?? this.#stored.find((each) => each.state === state)?.answer;
    this.#list.hidden = !this.#stored.length;
    for (const select of this.#list.querySelectorAll("select")) select.value = answerTo(select.name);
    this.#whenAsked.hidden = this.#asked === null;
    for (const button of this.#whenAsked.querySelectorAll("button")) {
      setAttribute(button, "aria-pressed", String(button.value === answerTo(this.#asked)));
    }
  }
}
