// The link to a live table: a socket where one can be had, and polling meanwhile.

import { Socket } from "../../socket.js";
import { callApi, getText } from "./http.js";

const POLL_INTERVAL = 2000;
const EVENTS = ["table", "update", "presence", "chat", "closed"];
/** Refusals that say nothing against the request, which is worth sending again. */
const PASSING = ["unavailable", "busy"];

/** Besides the server's events it emits "lost", and "release" with the server's release. */
export class SiteTransport {
  #settings;
  #socket;
  #listeners = new Map();
  #watching = false;
  #timer;
  /** Counts each attempt to get in touch, so that the answer to an earlier one is ignored. */
  #attempt = 0;
  #seen = { since: "", chat: 0 };

  constructor(settings) {
    this.#settings = settings;
    this.on("update", ({ version }) => (this.#seen.since = version));
    this.on("chat", ({ lines }) => (this.#seen.chat = lines.at(-1)?.id ?? this.#seen.chat));
  }

  on(name, listener) {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
  }

  start() {
    this.#socket = new Socket({ auth: { language: this.#settings.language } });
    for (const name of EVENTS) this.#socket.on(name, (data) => this.#tell(name, data));
    this.#socket.on("connect", () => this.resync());
    this.#socket.on("disconnect", () => {
      if (this.#watching) this.#tell("lost");
      if (this.#watching || !this.#attempt) this.resync();
    });
  }

  async resync() {
    const attempt = ++this.#attempt;
    clearTimeout(this.#timer);
    this.#seen.since = "";
    this.#watching = this.#socket.connected;
    if (!this.#watching) return this.#poll(attempt);
    const order = { table: this.#settings.table, html: true, moves: false };
    const answer = await this.#socket.request("watch", order).catch(() => null);
    if (attempt !== this.#attempt) return;
    if (answer?.release) return this.#tell("release", answer.release);
    this.#fail(answer);
    this.#timer = setTimeout(() => this.resync(), POLL_INTERVAL);
  }

  async send(name, body) {
    const { table } = this.#settings;
    const bySocket = this.#socket.connected;
    const answer = bySocket
      ? await this.#socket.request(name, { ...body, table })
      : await callApi(`/api/tables/${table}/${name === "act" ? "actions" : name}`, body);
    if (PASSING.includes(answer.error?.code)) throw new Error(answer.error.message);
    if (!this.#watching) this.#poll(++this.#attempt);
    return answer;
  }

  result() {
    return getText(`/tables/${this.#settings.table}/result`);
  }

  async #poll(attempt) {
    clearTimeout(this.#timer);
    const query = new URLSearchParams(this.#seen);
    const answer = await callApi(`/api/tables/${this.#settings.table}/poll?${query}`).catch(
      () => null,
    );
    if (attempt !== this.#attempt) return;
    this.#timer = setTimeout(() => this.#poll(attempt), POLL_INTERVAL);
    if (!answer?.events) return this.#fail(answer);
    this.#tell("release", answer.release);
    for (const [name, data] of answer.events) this.#tell(name, data);
  }

  #fail(answer) {
    this.#seen.since = "";
    this.#tell(["forbidden", "not_found"].includes(answer?.error?.code) ? "closed" : "lost");
  }

  #tell(name, data) {
    for (const listener of this.#listeners.get(name) ?? []) listener(data);
  }
}
