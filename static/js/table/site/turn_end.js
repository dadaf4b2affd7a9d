// At a turn-based table, a move that ends the turn waits for a countdown, which can be cancelled.

import { Countdown } from "../countdown.js";
import { request } from "./http.js";
import { forThisBrowser } from "./memory.js";

const SECONDS = 5;
const MOST_REMEMBERED = 20;

export class TurnEnd {
  #root;
  #box;
  #countdown;
  #transport;
  #settings;
  #preference = document.getElementById("confirm-turn");
  /** {body, resolve}, during the countdown. */
  #waiting = null;

  constructor(root, transport, settings, tell) {
    this.#root = root;
    this.#transport = transport;
    this.#settings = settings;
    this.#box = document.getElementById("turn-end").content.firstElementChild;
    root.querySelector(".t-buttons").after(this.#box);
    this.#countdown = new Countdown(this.#box);

    this.#preference.addEventListener("change", () => {
      const problem = this.#preference.closest("dialog").querySelector(".table-problem");
      this.#savePreference((message) => (problem.textContent = message));
    });
    this.#box.addEventListener("click", ({ target, detail }) => {
      // These buttons appear under the pointer, where the rest of a double click would hit one.
      if (detail > 1) return;
      const answer = target.closest("button")?.value;
      if (answer) this.#end(answer !== "cancel");
      if (answer !== "never") return;
      this.#preference.checked = false;
      this.#savePreference((message) => message && tell(message));
    });
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !document.querySelector("dialog[open]")) this.#end(false);
    });
    // A phone may freeze or discard a hidden page without another word.
    document.addEventListener("visibilitychange", () => document.hidden && this.#leave());
    addEventListener("pagehide", () => this.#leave());
    addEventListener("beforeunload", (event) => {
      if (this.#waiting && root.matches(".is-out-of-touch")) event.preventDefault();
    });
  }

  /** Resolves to whether the move is to be sent. */
  async confirm(body) {
    if (!this.#preference.checked) return true;
    const focused = document.activeElement;
    this.#root.classList.add("is-confirming");
    const text = this.#settings.words.turnEnds;
    this.#countdown.start({ seconds: SECONDS, text, onEnd: () => this.#end(true) });
    this.#box.querySelector("button").focus({ preventScroll: true });
    const isConfirmed = await new Promise((resolve) => (this.#waiting = { body, resolve }));
    this.#root.classList.remove("is-confirming");
    focused?.focus({ preventScroll: true });
    return isConfirmed;
  }

  /** Gives, once, the move that this browser last tried to send while it left this table. */
  takeUnsent() {
    const { table, seat } = this.#settings;
    const all = forThisBrowser.get("unsent") ?? [];
    const mine = all.findLast((each) => each.table === table && each.seat === seat);
    if (mine) forThisBrowser.set("unsent", all.filter((each) => each !== mine));
    return mine?.body;
  }

  #end(isConfirmed) {
    this.#countdown.stop();
    this.#waiting?.resolve(isConfirmed);
    this.#waiting = null;
  }

  /** The page may be gone before any answer comes, so the next visit makes sure. */
  #leave() {
    if (!this.#waiting) return;
    const [{ table, seat }, { body }] = [this.#settings, this.#waiting];
    this.takeUnsent();
    const all = [...(forThisBrowser.get("unsent") ?? []), { table, seat, body }];
    forThisBrowser.set("unsent", all.slice(-MOST_REMEMBERED));
    this.#transport.sendOnLeaving("act", body);
    this.#end(true);
  }

  async #savePreference(tell) {
    const { checked } = this.#preference;
    const response = await request(`/tables/${this.#settings.table}/confirm-turn`, {
      method: "POST",
      body: new URLSearchParams({ value: Number(checked) }),
      keepalive: true,
    }).catch(() => null);
    if (!response?.ok) this.#preference.checked = !checked;
    tell(response?.ok ? "" : this.#settings.words.unsent);
  }
}
