// The link to a live table: a socket where one can be had, and polling meanwhile.

import { Backoff, jitter } from "../../backoff.js";
import { Socket } from "../../socket.js";
import { callApi, getText, TIMEOUT } from "./http.js";

const POLL_INTERVAL = 2500;
const LONGEST_RETRY = 30_000;
/** After a restart, every open page is waiting to be drawn. Pings tell if the link is dead. */
const WATCH_TIMEOUT = 30_000;
/** A socket ends at a message that is too large, whereas HTTP answers with the reason. */
const LONGEST_BY_SOCKET = 16_000;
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
  #backoff = new Backoff(POLL_INTERVAL, LONGEST_RETRY);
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
      if (!this.#attempt) return this.resync();
      if (!this.#watching) return;
      // The socket may well be back before the first poll, which would cost a second drawing.
      this.#watching = false;
      this.#attempt++;
      this.#fail(null);
    });
  }

  async resync() {
    const attempt = ++this.#attempt;
    clearTimeout(this.#timer);
    this.#seen.since = "";
    this.#watching = this.#socket.connected;
    if (!this.#watching) return this.#poll(attempt);
    const order = { table: this.#settings.table, html: true, moves: false };
    const answer = await this.#socket.request("watch", order, WATCH_TIMEOUT).catch(() => null);
    if (attempt !== this.#attempt) return;
    if (!answer?.release) return this.#fail(answer);
    this.#backoff.succeed();
    this.#tell("release", answer.release);
  }

  async send(name, body) {
    const { table } = this.#settings;
    const bySocket = this.#socket.connected && JSON.stringify(body).length < LONGEST_BY_SOCKET;
    const timeout = this.#backoff.timeout(TIMEOUT);
    const answer = bySocket
      ? await this.#socket.request(name, { ...body, table })
      : await callApi(this.#pathOf(name), body, timeout);
    if (PASSING.includes(answer.error?.code)) throw new Error(answer.error.message);
    if (!this.#watching) this.#poll(++this.#attempt);
    return answer;
  }

  /** The browser finishes this request even if the page closes. */
  sendOnLeaving(name, body) {
    callApi(this.#pathOf(name), body, TIMEOUT, true).catch(() => {});
  }

  #pathOf(command) {
    return `/api/tables/${this.#settings.table}/${command === "act" ? "actions" : command}`;
  }

  result() {
    return getText(`/tables/${this.#settings.table}/result`);
  }

  async #poll(attempt) {
    clearTimeout(this.#timer);
    const began = Date.now();
    const path = `/api/tables/${this.#settings.table}/poll?${new URLSearchParams(this.#seen)}`;
    const answer = await callApi(path, null, this.#backoff.timeout(TIMEOUT)).catch(() => null);
    if (attempt !== this.#attempt) return;
    if (!answer?.events) return this.#fail(answer);
    this.#backoff.succeed();
    // A server that is slow to answer is asked less often.
    const pause = Math.min(LONGEST_RETRY, Math.max(POLL_INTERVAL, 3 * (Date.now() - began)));
    this.#timer = setTimeout(() => this.#poll(attempt), jitter(pause));
    this.#tell("release", answer.release);
    for (const [name, data] of answer.events) this.#tell(name, data);
  }

  #fail(answer) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.resync(), this.#backoff.fail());
    this.#seen.since = "";
    this.#tell(["forbidden", "not_found"].includes(answer?.error?.code) ? "closed" : "lost");
  }

  #tell(name, data) {
    for (const listener of this.#listeners.get(name) ?? []) listener(data);
  }
}
