// Runs a game's optional game.js, and is the `game` object that it gets.

import { animate } from "./animate.js";
import { parse } from "./dom.js";

export class Hooks {
  #exports = {};
  #game;
  #templates = {};
  #state = null;

  /** `table` gives what the script may do: performAction(action, args) and setButtons(buttons). */
  constructor(root, drafts, table) {
    const format = (name, values = {}) => formatBlock(this.#templates, name, values);
    this.#game = {
      board: root.querySelector(".t-board"),
      performAction: table.performAction,
      setButtons: table.setButtons,
      format_block: format,
      text: (name, values) => parse(format(name, values)).textContent.trim(),
      animate: (change) => animate(root, change),
      saveDraft: (value) => drafts.set(this.#game.prompt ?? null, "script", value),
      loadDraft: () => drafts.get(this.#game.prompt ?? null, "script"),
    };
  }

  /** Resolves to the actions that the script handles itself. */
  async load(url) {
    try {
      if (url) this.#exports = await import(url);
    } catch (error) {
      reportError(error);
    }
    return this.#exports.handles ?? [];
  }

  async notify(events) {
    for (const [type, args] of events) await this.#call(`notif_${type}`, args);
  }

  /** To be called once the board shows this view. Without a script, no view is sent. */
  update({ view, templates, prefs, prompt, actions }) {
    if (!view) return;
    const isFirst = !this.#game.view;
    this.#templates = templates ?? this.#templates;
    Object.assign(this.#game, {
      view,
      prompt,
      me: view.players.find((player) => player.seat === view.seat) ?? null,
      isSpectator: view.seat === null,
      prefs: prefs ?? this.#game.prefs,
      moves: actions.flatMap(({ name, offers }) => offers.map((args) => ({ action: name, args }))),
    });
    if (isFirst) this.#call("setup");
    // A pause is in no state.
    if (view.state && view.state !== this.#state) {
      if (this.#state) this.#call("onLeavingState", this.#state);
      this.#call("onEnteringState", view.state, view.args);
      this.#state = view.state;
    }
    this.#call("onUpdate");
  }

  async #call(name, ...args) {
    try {
      await this.#exports[name]?.(this.#game, ...args);
    } catch (error) {
      reportError(error);
    }
  }
}

function formatBlock(templates, name, values) {
  if (!(name in templates)) throw new Error(`view.html has no macro named ${name}`);
  return templates[name].replace(/\$\{(!?)(\w+)\}/g, (_, raw, key) => {
    if (!(key in values)) throw new Error(`${name} needs a value for ${key}`);
    const text = String(values[key]);
    return raw ? text : text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  });
}
