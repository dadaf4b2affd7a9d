// Fetches the scripts of maps and previews, once a page turns out to have one.

export class Parts {
  #root;
  #input;
  #maps = null;
  #hasPreview = false;

  constructor(root, input) {
    this.#root = root;
    this.#input = input;
  }

  /** Takes the texts of the next page, and gives them without what `update` will draw itself. */
  async prepare(page) {
    const has = (sign) => page.some((text) => text.includes(sign));
    // Without its script a part is still drawn, and the next page tries again.
    await Promise.all([
      !this.#maps && has('class="t-map-cells"') && this.#loadMaps(),
      !this.#hasPreview && has(' data-preview="{') && this.#loadPreview(),
    ]).catch(reportError);
    return this.#maps?.prepare(page) ?? page;
  }

  async #loadMaps() {
    const { Maps } = await import("./map/maps.js");
    this.#maps = new Maps(this.#root);
  }

  async #loadPreview() {
    const { Preview } = await import("./preview/preview.js");
    this.#input.addPreview((table) => new Preview(this.#root, table));
    this.#hasPreview = true;
  }

  /** Whether the prepared page leaves this element as it is. */
  isStill(element) {
    return this.#maps?.isStill(element) ?? false;
  }

  /** To be called once the prepared page is drawn. */
  update() {
    this.#maps?.update();
  }
}
