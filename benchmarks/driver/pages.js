// Open table pages without a browser: a checkout's own transport, in as little of a window as it
// needs. Prints how many pages are in touch, and how many requests they have made, twice a second.

import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";

import NodeWebSocket from "ws";

import { post } from "./link.js";

const { url, source, tables, cookie } = JSON.parse(process.argv[2]);
const login = new AsyncLocalStorage();
const inTouch = new Set();
const nodeFetch = fetch;
let requests = 0;

function headers() {
  requests++;
  return { Cookie: `${cookie}=${login.getStore()}` };
}

Object.assign(globalThis, {
  location: new URL(url),
  addEventListener() {},
  document: { addEventListener() {}, querySelector: () => ({ content: "" }) },
  fetch: (path, options) => nodeFetch(url + path, { ...options, headers: headers() }),
  WebSocket: class extends NodeWebSocket {
    constructor(address) {
      super(address, { headers: headers() });
      this.on("error", () => {}); // "close" follows, as in a browser
    }
  },
});
const { SiteTransport } = await import(`${source}/static/js/table/site/transport.js`);

function open(table) {
  const page = new SiteTransport({ table, language: "en" });
  page.on("update", ({ full }) => full && inTouch.add(page));
  page.on("lost", () => inTouch.delete(page));
  page.start();
}

for (let count = 1; count <= tables; count++) {
  const tokens = [];
  for (const name of ["Ann", "Bob", "Cleo", "Dev"])
    tokens.push((await post(`${url}/api/guests`, { name })).token);
  const [host, ...others] = tokens.map((token) => ({ Authorization: `Bearer ${token}` }));
  const { table } = await post(`${url}/api/tables`, { game: "hearts", players: 4 }, host);
  for (const other of others) await post(`${url}/api/tables/${table}/join`, {}, other);
  await post(`${url}/api/tables/${table}/start`, {}, host);
  for (const token of tokens) login.run(token, open, table);
}
for (;;) {
  console.log(JSON.stringify([inTouch.size, requests]));
  await sleep(500);
}
