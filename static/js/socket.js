// A small Socket.IO client: one WebSocket, the default namespace, text packets only.

const OPEN_TIMEOUT = 6000;
const ANSWER_TIMEOUT = 6000;
const LONGEST_RETRY = 5000;

/** Connects at once, and again whenever the link drops. Besides the server's events it emits
 * "connect", and "disconnect" when a link is lost or an attempt fails. */
export class Socket {
  connected = false;
  #auth;
  #link = null;
  #listeners = new Map();
  #waiting = new Map();
  #lastId = 0;
  #failures = 0;
  #longestSilence = OPEN_TIMEOUT;
  #timer;

  constructor({ auth = {} } = {}) {
    this.#auth = auth;
    addEventListener("offline", () => this.#drop());
    addEventListener("online", () => this.#link || this.#open());
    this.#open();
  }

  on(name, listener) {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
  }

  emit(name, data) {
    if (this.connected) this.#link.send(`42${JSON.stringify([name, data])}`);
  }

  /** Resolves to the server's acknowledgement. No answer in time means that the link is dead. */
  request(name, data) {
    return new Promise((resolve, reject) => {
      if (!this.connected) throw new Error("not connected");
      const id = ++this.#lastId;
      const timer = setTimeout(() => this.#drop(), ANSWER_TIMEOUT);
      this.#waiting.set(id, { resolve, reject, timer });
      this.#link.send(`42${id}${JSON.stringify([name, data])}`);
    });
  }

  #open() {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    this.#link = new WebSocket(`${scheme}://${location.host}/socket.io/?EIO=4&transport=websocket`);
    this.#link.onmessage = (event) => this.#receive(event.data);
    this.#link.onclose = () => this.#drop();
    this.#after(OPEN_TIMEOUT, () => this.#drop());
  }

  #receive(packet) {
    const [, kind, id, json] = /^(4\d|\d)(\d*)(.*)$/s.exec(packet) ?? [];
    const data = json ? JSON.parse(json) : null;
    if (kind === "0") this.#longestSilence = data.pingInterval + data.pingTimeout;
    this.#after(this.#longestSilence, () => this.#drop());

    if (kind === "0") this.#link.send(`40${JSON.stringify(this.#auth)}`);
    else if (kind === "2") this.#link.send("3");
    else if (kind === "40") this.#connect();
    else if (kind === "42") this.#tell(...data);
    else if (kind === "43") this.#answer(Number(id), data[0]);
    else if (["1", "41", "44"].includes(kind)) this.#drop();
  }

  #connect() {
    this.connected = true;
    this.#failures = 0;
    this.#tell("connect");
  }

  #answer(id, answer) {
    const request = this.#waiting.get(id);
    this.#waiting.delete(id);
    clearTimeout(request?.timer);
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
    // The jitter keeps a restarted server from meeting all its clients at once.
    const delay = Math.min(LONGEST_RETRY, 300 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#after(delay, () => this.#open());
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
