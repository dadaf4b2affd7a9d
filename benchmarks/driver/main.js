// The load driver. It reads `[command, arguments]` lines, and answers each with a line of JSON.

import { createInterface } from "node:readline";

import { BoardgameParty } from "./boardgame.js";
import { fail, received } from "./link.js";
import { Pace } from "./pace.js";
import { TurneryParty } from "./turnery.js";

const PARTIES = { turnery: TurneryParty, boardgame: BoardgameParty };
const AT_ONCE = 10;
const PATIENCE = 120_000;

/** A party that plays one game after another. */
class Table {
  #awaited;

  constructor(settings) {
    this.party = new PARTIES[settings.kind](settings);
    this.viewers = settings.players + settings.spectators;
  }

  async connect() {
    await this.party.connect((version) => {
      const awaited = this.#awaited;
      if (version === awaited?.version && --awaited.viewers === 0) awaited.resolve();
    });
    await this.party.watch();
  }

  /** Resolves once every viewer has the move. */
  move() {
    return new Promise((resolve) => {
      this.#awaited = { version: this.party.move(), viewers: this.viewers, resolve };
    });
  }

  async replace() {
    await this.party.create();
    await this.party.watch();
  }
}

let tables = [];

async function forEachTable(work) {
  const waiting = [...tables];
  const worker = async () => {
    while (waiting.length) await work(waiting.pop());
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

const commands = {
  async create(settings) {
    const { length } = settings.mix;
    const tableAt = (_, index) => new Table({ ...settings, ...settings.mix[index % length] });
    tables = Array.from({ length: settings.tables }, tableAt);
    await forEachTable(({ party }) => party.create());
    return tables.map(({ party }) => party.id);
  },

  connect: () => forEachTable((table) => table.connect()),

  /** Each table plays until one of the limits. With `spread`, the first makes no moves and the last all. */
  async play({ seconds = Infinity, moves = Infinity, games = Infinity, cut, spread, rate }) {
    const [began, before] = [performance.now(), received()];
    const pace = rate && new Pace(rate);
    const delays = [];
    let finished = 0;
    const alarm = setTimeout(fail, PATIENCE, "the server has stopped answering");

    async function playAt(table, index) {
      const most = spread ? Math.floor((moves * index) / tables.length) : moves;
      for (let made = 0, ended = 0; made < most && ended < games; made++) {
        if (performance.now() - began > seconds * 1000) break;
        const sent = pace ? await pace.turn() : performance.now();
        await table.move();
        delays.push(performance.now() - sent);
        alarm.refresh();
        const isCut = !table.party.isOver && (made + 1) % cut === 0;
        if (isCut) await table.party.abandon();
        if (isCut || table.party.isOver) {
          await table.replace();
          [ended, finished] = [ended + 1, finished + 1];
        }
      }
    }

    await Promise.all(tables.map(playAt));
    clearTimeout(alarm);
    delays.sort((a, b) => a - b);
    const [after, deliveries] = [received(), delays.length * tables[0].viewers];
    return {
      moves: delays.length,
      games: finished,
      seconds: (performance.now() - began) / 1000,
      wire_bytes: (after.wire - before.wire) / deliveries,
      text_bytes: (after.text - before.text) / deliveries,
      median_ms: delays[delays.length >> 1] ?? 0,
      p99_ms: delays[Math.floor(delays.length * 0.99)] ?? 0,
    };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, args] = JSON.parse(line);
  console.log(JSON.stringify((await commands[name](args)) ?? null));
}
process.exit();
