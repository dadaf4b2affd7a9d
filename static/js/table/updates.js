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
      scenes.push({
        page,
        lines,
        events,
        sounds: part.sounds ?? [],
        follows: this.version > 0 && update.version === this.version + 1,
        isOwn: update.own === true || update.own?.version === update.version,
        own: update.own,
        goesBack: update.version < this.version,
        seconds,
        view,
        templates,
        prefs,
        actions: [],
        prompt: null,
      });
    }
    const prompt = update.prompt ?? null;
    const status = update.status ?? "playing";
    Object.assign(this.#actions, update.actions);
    const offers = status === "playing" ? Object.entries(update.offers ?? {}) : [];
    const actions = offers.map(([name, rows]) => new Offered(name, this.#actions[name], rows));
    // A decision that the update leaves as it was stays open through its pauses.
    for (const scene of prompt === this.prompt ? scenes : scenes.slice(-1)) {
      Object.assign(scene, { prompt, actions });
    }
    Object.assign(scenes.at(-1), { version: update.version, status, replacesLog: update.full });
    scenes.at(-1).standing = update.standing;
    Object.assign(this, { version: update.version, prompt });
    this.#page = page;
    return scenes;
  }
}
