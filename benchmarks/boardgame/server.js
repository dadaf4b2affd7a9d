// node server.js '{"folder": ...}' for FlatFile, '{"postgres": URL}', or '{}' for memory.

import { PostgresStore } from "bgio-postgres";
import { FlatFile, Server, SocketIO } from "boardgame.io/dist/cjs/server.js";

import { Reversi } from "./reversi.js";

const { folder, postgres, compress } = JSON.parse(process.argv[2]);

function storage() {
  if (postgres) return new PostgresStore(postgres, { logging: false });
  return folder ? new FlatFile({ dir: folder }) : undefined;
}

const socketOpts = compress ? { perMessageDeflate: { threshold: 0 } } : {};
const server = Server({
  games: [Reversi],
  origins: false,
  db: storage(),
  transport: new SocketIO({ socketOpts }),
});
// `run` takes only a port, and would listen on every interface.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
const { appServer } = await server.run(0);
console.log(`serving at http://127.0.0.1:${appServer.address().port}`);
