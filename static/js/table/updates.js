// Turns the server's updates into scenes: whole drawings of the table, to be shown in order.

import { Offered } from "./offers.js";
import { applyPatch } from "./splice.js";

export class Updates {
  version = 0;
  prompt = null;
  #page = null;
  #actions = {};

  /** Gives the update's scenes, or null if it does not follow from what came before. */
  read(update) {
    const isWhole = update.page !== undefined;
    if (!isWhole && update.version <= this.version) return [];
    if (!isWhole && (this.#page === null || update.version !== this.version + 1)) return null;

    const scenes = [];
    let page = this.#page;
    for (const part of [...(update.pauses ?? []), update]) {
      page = part.page ?? page.map((text, index) => applyPatch(text, part.patch[index]));
      if (page.includes(null)) return null;
      const { lines = [], events = [], seconds = 0, view, templates, prefs } = part;
      scenes.push({ page, lines, events, seconds, view, templates, prefs, actions: [], prompt: null });
    }
    this.#page = page;
    this.version = update.version;
    this.prompt = update.prompt ?? null;
    Object.assign(this.#actions, update.actions);

    const status = update.status ?? "playing";
    const offers = status === "playing" ? Object.entries(update.offers ?? {}) : [];
    Object.assign(scenes.at(-1), {
      version: this.version,
      prompt: this.prompt,
      status,
      replacesLog: Boolean(update.full),
      actions: offers.map(([name, rows]) => new Offered(name, this.#actions[name], rows)),
    });
    return scenes;
  }
}
