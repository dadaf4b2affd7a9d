// What has happened since the viewer's last move: in the log, on its tab, and in a phone's short form.

import { element } from "./dom.js";
import { setBadge } from "./sheets.js";

const MOST_LATEST = 8;

export class News {
  #root;
  #log;
  #seat;
  #unread = 0;
  #isFirst = true;

  constructor(root) {
    this.#root = root;
    this.#log = root.querySelector(".t-log ol");
    this.#seat = Number(root.dataset.viewer);
    root.addEventListener("table:sheet", () => this.#count(this.#unread));
    addEventListener("resize", () => this.#showLatest());
  }

  /** To be called once the log has the scene's lines, of which `added` were not there before. */
  update({ lines, replacesLog, isOwn, own }, added) {
    const items = [...this.#log.children];
    const written = items.slice(0, lines.length);
    if (isOwn) for (const item of items) item.classList.remove("is-new");
    written.forEach((item, age) => {
      const index = lines.length - 1 - age;
      const isMine = replacesLog ? own?.lines.includes(index) : isOwn;
      const isNew = replacesLog ? index >= (own?.seen ?? 0) : !isOwn;
      item.classList.toggle("is-own", Boolean(isMine) && this.#namesOnlyMe(item));
      item.classList.toggle("is-new", isNew && this.#seat > 0);
    });
    const sinceMove = items.filter((item) => item.matches(".is-new")).length;
    if (this.#isFirst) this.#count(sinceMove);
    else this.#count(Math.min(this.#unread + added, this.#seat ? sinceMove : Infinity));
    this.#isFirst = false;
    this.#root.classList.toggle("has-news", sinceMove > 0 && sinceMove < items.length);
    if (lines.length || replacesLog || isOwn) this.#showLatest();
  }

  /** A move's own lines may tell of others too, as when it reveals what everyone chose. */
  #namesOnlyMe(item) {
    const names = [...item.querySelectorAll("b[class^=seat-]")];
    return names.length > 0 && names.every((name) => name.className === `seat-${this.#seat}`);
  }

  #count(unread) {
    const isRead = this.#log.getClientRects().length > 0;
    this.#unread = isRead ? 0 : unread;
    setBadge(this.#root, "log", this.#unread);
  }

  /** The viewer's own lines would push out the others' in the middle of a turn. */
  #showLatest() {
    if (!this.#root.querySelector(".t-tabs").getClientRects().length) return;
    const items = [...this.#log.children];
    const others = items.filter((item) => !item.matches(".is-own"));
    const isAlone = this.#root.querySelectorAll(".t-panel").length === 1;
    const shown = (isAlone || !others.length ? items : others).slice(0, MOST_LATEST);
    const copies = shown.map((item) => element("span", {}, ...item.cloneNode(true).childNodes));
    this.#root.querySelector(".t-latest p").replaceChildren(...copies);
  }
}
