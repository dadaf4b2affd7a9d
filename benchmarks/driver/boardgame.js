// One table's people on boardgame.io. They send what its own lobby client and transport send.

import { randomSquare } from "../boardgame/reversi.js";
import { connect, post } from "./link.js";

export class BoardgameParty {
  #settings;
  #credentials = [];
  #sockets = [];
  #state;

  constructor(settings) {
    this.#settings = settings;
  }

  get isOver() {
    return Boolean(this.#state.ctx.gameover);
  }

  async create() {
    const lobby = `${this.#settings.url}/games/reversi`;
    this.id = (await post(`${lobby}/create`, { numPlayers: 2 })).matchID;
    for (const [seat, playerName] of ["Ann", "Bob"].entries()) {
      const joined = await post(`${lobby}/${this.id}/join`, { playerID: `${seat}`, playerName });
      this.#credentials[seat] = joined.playerCredentials;
    }
  }

  /** `heard(version)` is called for each update of each viewer. */
  async connect(heard) {
    const { url, spectators } = this.#settings;
    while (this.#sockets.length < 2 + spectators) {
      const socket = await connect(`${url}/reversi`);
      socket.on("update", (_match, state) => {
        this.#state = state;
        heard(state._stateID);
      });
      this.#sockets.push(socket);
    }
  }

  async watch() {
    const sync = async (socket, seat) => {
      socket.emit("sync", this.id, seat < 2 ? `${seat}` : null, this.#credentials[seat], 2);
      this.#state = await new Promise((resolve) => {
        socket.once("sync", (_match, { state }) => resolve(state));
      });
    };
    await Promise.all(this.#sockets.map(sync));
  }

  /** Sends a random legal move, and gives the version that it will make. */
  move() {
    const { ctx, _stateID } = this.#state;
    const playerID = ctx.currentPlayer;
    const credentials = this.#credentials[playerID];
    const payload = { type: "play", args: [randomSquare(this.#state)], playerID, credentials };
    const action = { type: "MAKE_MOVE", payload };
    this.#sockets[playerID].emit("update", action, _stateID, this.id, playerID);
    return _stateID + 1;
  }
}
