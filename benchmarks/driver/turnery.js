// One table's people on turnery: programs that read JSON, or browsers that get HTML updates.

import { randomUUID } from "node:crypto";

import { connect, fail, oneOf, post } from "./link.js";

const between = (low, high) => low + Math.floor(Math.random() * (high - low + 1));

/** A value for an argument that may be a lazy choice. */
function settle(value) {
  if (value?.$one_of) return oneOf(value.$one_of);
  if (value?.$free_text) return String(between(0, 9));
  if (value?.$range) {
    const [start, stop, step] = value.$range;
    return start + step * between(0, Math.ceil((stop - start) / step) - 1);
  }
  if (!value?.$pick) return value;
  const rest = [...value.$pick];
  const draw = () => rest.splice(between(0, rest.length - 1), 1)[0];
  return Array.from({ length: between(value.min, value.max) }, draw);
}

/** A move among those that a page is offered. */
function offeredMove({ update, actions }) {
  const offers = Object.entries(update.offers);
  const [action, row] = oneOf(offers.flatMap(([name, rows]) => rows.map((each) => [name, each])));
  const args = actions[action].params.map((name, index) => [name, settle(row[index])]);
  return { action, args: Object.fromEntries(args) };
}

async function ask(socket, event, body) {
  const answer = await socket.emitWithAck(event, body);
  if (answer.error) fail({ event, body, answer });
}

export class TurneryParty {
  #settings;
  #tokens = [];
  #viewers = [];
  #watched;

  constructor(settings) {
    this.#settings = settings;
  }

  get isOver() {
    return this.#viewers[0].update.status === "finished";
  }

  async create() {
    const { url, game, players, options } = this.#settings;
    while (this.#tokens.length < players) {
      const name = ["Ann", "Bob", "Cleo", "Dev", "Edda", "Finn"][this.#tokens.length];
      this.#tokens.push((await post(`${url}/api/guests`, { name })).token);
    }
    const [host, ...others] = this.#tokens.map((token) => ({ Authorization: `Bearer ${token}` }));
    this.id = (await post(`${url}/api/tables`, { game, players, options }, host)).table;
    for (const other of others) await post(`${url}/api/tables/${this.id}/join`, {}, other);
    await post(`${url}/api/tables/${this.id}/start`, {}, host);
  }

  async abandon() {
    for (const { socket } of this.#viewers.slice(0, this.#settings.players))
      await ask(socket, "abandon", { table: this.id, agree: true });
  }

  /** `heard(version)` is called for each update of each viewer. */
  async connect(heard) {
    const { url, players, spectators, html, cookie } = this.#settings;
    for (let index = 0; index < players + spectators; index++) {
      const token = this.#tokens[index];
      const asBrowser = {
        auth: { language: "en" },
        headers: token ? { Cookie: `${cookie}=${token}` } : {},
      };
      const socket = await connect(url, html ? asBrowser : { auth: { token }, compress: false });
      const viewer = { socket, actions: {} };
      socket.on("update", (update) => {
        viewer.update = update;
        Object.assign(viewer.actions, update.actions);
        heard(update.version);
      });
      this.#viewers.push(viewer);
    }
  }

  async watch() {
    const left = this.#watched;
    const order = { table: this.id, ...(this.#settings.html && { html: true, moves: false }) };
    this.#watched = this.id;
    await Promise.all(
      this.#viewers.map(({ socket }) => {
        if (left) socket.emit("unwatch", { table: left });
        return ask(socket, "watch", order);
      }),
    );
  }

  /** Sends a random legal move, and gives the version that it will make. */
  move() {
    const viewer = oneOf(this.#viewers.filter(({ update }) => update.prompt));
    const { version, prompt, moves } = viewer.update;
    const move = this.#settings.html ? offeredMove(viewer) : oneOf(moves);
    ask(viewer.socket, "act", { table: this.id, ...move, prompt, id: randomUUID() });
    return version + 1;
  }
}
