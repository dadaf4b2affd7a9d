// What both servers' clients share: HTTP, and sockets that are opened as a browser opens them.

import http from "node:http";

import { io } from "socket.io-client";

const agent = new http.Agent({ keepAlive: true, timeout: 4000 });
const BROWSER = {
  "User-Agent":
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) " +
    "Chrome/140.0.0.0 Safari/537.36",
  "Accept-Language": "en-US,en;q=0.9",
  "Accept-Encoding": "gzip, deflate, br, zstd",
  "Cache-Control": "no-cache",
  Pragma: "no-cache",
};

const connections = [];
let textBytes = 0;

export function fail(reason) {
  throw new Error(typeof reason === "string" ? reason : JSON.stringify(reason));
}

export const oneOf = (items) => items[Math.floor(Math.random() * items.length)];

/** The bytes that all sockets have been sent: on the wire, and as uncompressed messages. */
export function received() {
  return { wire: connections.reduce((sum, each) => sum + each.bytesRead, 0), text: textBytes };
}

export function post(url, body, headers = {}) {
  const options = {
    agent,
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
  };
  return new Promise((resolve) => {
    const request = http.request(url, options, async (response) => {
      const text = (await response.toArray()).join("");
      resolve(response.statusCode < 300 ? JSON.parse(text) : fail(`${url}: ${text}`));
    });
    request.end(JSON.stringify(body));
  });
}

/** Like a browser, it offers compression and, if the server agrees, uses it for every message. */
export async function connect(url, { compress = true, headers = {}, auth } = {}) {
  const socket = io(url, {
    transports: ["websocket"],
    forceNew: true,
    reconnection: false,
    timeout: 120_000,
    perMessageDeflate: compress && { threshold: 0 },
    extraHeaders: { ...BROWSER, Origin: new URL(url).origin, ...headers },
    auth,
  });
  socket.on("connect_error", (error) => fail(`cannot connect: ${error.message}`));
  socket.on("disconnect", (reason) => fail(`a socket was closed: ${reason}`));
  await new Promise((resolve) => socket.once("connect", resolve));
  const { engine } = socket.io;
  connections.push(engine.transport.ws._socket);
  engine.on("packet", ({ data }) => (textBytes += 1 + Buffer.byteLength(data ?? "")));
  return socket;
}
