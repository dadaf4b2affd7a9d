// A small Socket.IO client: one WebSocket, the default namespace, text packets only.

import { Backoff } from "./backoff.js";

const OPEN_TIMEOUT = 6000;
const ANSWER_TIMEOUT = 6000;
const FIRST_RETRY = 500;
const LONGEST_RETRY = 20_000;
/** An overloaded server accepts links that it cannot serve, so one must answer, or last. */
const PROVEN_AFTER = 30_000;

/** Connects at once, and again whenever the link drops. Besides the server's events it emits
 * "connect", and "disconnect" when a link is lost or an attempt fails. */
export class Socket {
  /** The page's own, which what is common to all pages shares. */
  static first = null;
  connected = false;
  #auth;
  #link = null;
  #listeners = new Map();
  #waiting = new Map();
  #lastId = 0;
  #backoff = new Backoff(FIRST_RETRY, LONGEST_RETRY);
  #connectedAt;
  #longestSilence = OPEN_TIMEOUT;
  #timer;

  constructor({ auth = {} } = {}) {
    this.#auth = auth;
    Socket.first ??= this;
    addEventListener("offline", () => this.#drop());
    // Someone who comes back to the page should not sit out a long pause.
    const hurry = () => document.hidden || this.#link || this.#open();
    addEventListener("online", () => this.#link || this.#open());
    document.addEventListener("visibilitychange", hurry);
    this.#open();
  }

  on(name, listener) {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
  }

  emit(name, data) {
    if (this.connected) this.#link.send(`42${JSON.stringify([name, data])}`);
  }

  /** Resolves to the server's acknowledgement. No answer in time means that the link is dead. */
  request(name, data, timeout = ANSWER_TIMEOUT) {
    return new Promise((resolve, reject) => {
      if (!this.connected) throw new Error("not connected");
      const id = ++this.#lastId;
      const timer = setTimeout(() => this.#drop(), this.#backoff.timeout(timeout));
      this.#waiting.set(id, { resolve, reject, timer });
      this.#link.send(`42${id}${JSON.stringify([name, data])}`);
    });
  }

  #open() {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    this.#link = new WebSocket(`${scheme}://${location.host}/socket.io/?EIO=4&transport=websocket`);
    this.#link.onmessage = (event) => this.#receive(event.data);
    this.#link.onclose = () => this.#drop();
    this.#after(this.#backoff.timeout(OPEN_TIMEOUT), () => this.#drop());
  }

  #receive(packet) {
    const [, kind, id, json] = /^(4\d|\d)(\d*)(.*)$/s.exec(packet) ?? [];
    const data = json ? JSON.parse(json) : null;
    if (this.connected && Date.now() - this.#connectedAt > PROVEN_AFTER) this.#backoff.succeed();
    if (kind === "0") this.#longestSilence = data.pingInterval + data.pingTimeout;
    this.#after(this.#backoff.timeout(this.#longestSilence), () => this.#drop());

    if (kind === "0") this.#link.send(`40${JSON.stringify(this.#auth)}`);
    else if (kind === "2") this.#link.send("3");
    else if (kind === "40") this.#connect();
    else if (kind === "42") this.#tell(...data);
    else if (kind === "43") this.#answer(Number(id), data[0]);
    else if (["1", "41", "44"].includes(kind)) this.#drop();
  }

  #connect() {
    this.connected = true;
    this.#connectedAt = Date.now();
    this.#tell("connect");
  }

  #answer(id, answer) {
    const request = this.#waiting.get(id);
    this.#waiting.delete(id);
    clearTimeout(request?.timer);
    if (request && !answer?.error) this.#backoff.succeed();
    request?.resolve(answer);
  }

  #drop() {
    if (!this.#link) return;
    this.#link.onmessage = this.#link.onclose = null;
    this.#link.close();
    this.#link = null;
    this.connected = false;
    for (const { reject, timer } of this.#waiting.values()) {
      clearTimeout(timer);
      reject(new Error("the link dropped"));
    }
    this.#waiting.clear();
    this.#after(this.#backoff.fail(), () => this.#open());
    this.#tell("disconnect");
  }

  #after(delay, task) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(task, delay);
  }

  #tell(name, data) {
    for (const listener of this.#listeners.get(name) ?? []) listener(data);
  }
}
