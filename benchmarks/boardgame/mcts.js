// node mcts.js SECONDS: plays Reversi with boardgame.io's MCTS bot, a line at a time.
// It reads "new", a square that the other side played, or "go", and answers each with a square and
// the CPU seconds that it took.

import { createInterface } from "node:readline";

import { MCTSBot } from "boardgame.io/dist/cjs/ai.js";
import { Client } from "boardgame.io/dist/cjs/client.js";

import { legalSquares, Reversi } from "./reversi.js";

const seconds = Number(process.argv[2]);
const enumerate = (G, ctx) => legalSquares(G, ctx).map((square) => ({ move: "play", args: [square] }));
const cpuSeconds = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1e6;

// The bot takes a number of iterations, so that is steered towards the time. Its default playout
// depth of 50 would not reach the end of a game.
let iterations = 20;
let client;

async function think() {
  const state = client.store.getState();
  const bot = new MCTSBot({ game: Reversi, enumerate, iterations, playoutDepth: 70 });
  const began = cpuSeconds();
  const { action } = await bot.play(state, state.ctx.currentPlayer);
  const took = cpuSeconds() - began;
  iterations = Math.max(2, Math.min(3 * iterations, Math.round((iterations * seconds) / took)));
  return [action.payload.args[0], took];
}

for await (const line of createInterface({ input: process.stdin })) {
  if (line === "new") {
    client = Client({ game: Reversi, numPlayers: 2, debug: false });
    iterations = Math.ceil(200 * seconds);
    continue;
  }
  const [square, took] = line === "go" ? await think() : [Number(line), null];
  client.moves.play(square);
  if (took !== null) console.log(square, took);
}
