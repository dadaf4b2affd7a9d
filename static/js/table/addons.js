// Fetches the scripts of dice, scores, close looks and sounds, once a page turns out to need one.
//
// Each exports `start(root, announce)`, which gives `update(scene, isNews)`. That is called when a
// scene has been drawn, and may give a promise for the next scene to wait for. A scene is news if
// it has just happened: not on opening the page, and not while catching up.

const SIGNS = {
  dice: /class="t-dice[ "]/,
  scores: /class="t-(points-won|last-round)[ "]/,
  close_look: /data-close-look="self"|class="t-look-body"/,
};

export class Addons {
  #root;
  #announce;
  #started = new Map();

  constructor(root, announce) {
    this.#root = root;
    this.#announce = announce;
  }

  /** Takes the texts of the next page. Without its script a part is still drawn. */
  async prepare(page) {
    const isNeeded = (name) =>
      name === "sounds" ? this.#root.dataset.sounds : page.some((text) => SIGNS[name].test(text));
    const missing = [...Object.keys(SIGNS), "sounds"].filter(
      (name) => !this.#started.has(name) && isNeeded(name),
    );
    await Promise.all(missing.map((name) => this.#start(name).catch(reportError)));
  }

  async #start(name) {
    const { start } = await import(`./addons/${name}.js`);
    this.#started.set(name, start(this.#root, this.#announce));
  }

  update(scene, isNews) {
    const updates = [...this.#started.values()].map(async (update) => update(scene, isNews));
    return Promise.all(updates).catch(reportError);
  }
}
