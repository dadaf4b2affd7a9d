// node local.js SECONDS: prints the random games that the local client plays per CPU second.

import { Client } from "boardgame.io/dist/cjs/client.js";

import { randomSquare, Reversi } from "./reversi.js";

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function gamesPerSecond(seconds) {
  const began = cpuSeconds();
  let games = 0;
  for (; cpuSeconds() - began < seconds; games++) {
    const client = Client({ game: Reversi, numPlayers: 2, debug: false });
    for (let state = client.getState(); !state.ctx.gameover; state = client.getState()) {
      client.moves.play(randomSquare(state));
    }
  }
  return games / (cpuSeconds() - began);
}

const seconds = Number(process.argv[2]);
gamesPerSecond(seconds); // lets the compiler warm up
console.log(gamesPerSecond(seconds));
