// The site's page for a live table: connects the table, the transport and all around them.

import { readJson } from "../dom.js";
import { Table } from "../table.js";
import { enableAttention } from "./attention.js";
import { enableChat } from "./chat.js";
import { forThisTab } from "./memory.js";
import { enablePreferences } from "./preferences.js";
import { enableRules } from "./rules.js";
import { enableSeats } from "./seats.js";
import { SiteTransport } from "./transport.js";

const SHORTEST_TIME_BETWEEN_RELOADS = 5000;

const root = document.querySelector(".t-table");
const settings = readJson(document, "#table-settings");
const transport = new SiteTransport(settings);
const table = new Table(root, transport);
let reloading = false;

/** In the middle of a deploy, servers of both releases may answer; so reloads are spaced out. */
function reload() {
  if (reloading) return;
  reloading = true;
  table.loseTouch();
  const wait = (forThisTab.get("reloaded") ?? 0) + SHORTEST_TIME_BETWEEN_RELOADS - Date.now();
  setTimeout(
    () => {
      forThisTab.set("reloaded", Date.now());
      location.reload();
    },
    Math.max(0, Math.min(wait, SHORTEST_TIME_BETWEEN_RELOADS)),
  );
}

async function command(name, body = {}) {
  const unsent = { error: { message: settings.words.unsent } };
  const { error } = await transport.send(name, body).catch(() => unsent);
  table.tell(error?.message);
}

transport.on("update", (update) => {
  const isDrawn = update.page !== undefined || update.patch !== undefined;
  if (!isDrawn || (update.full && update.assets !== root.dataset.assets)) reload();
  if (!reloading) table.receive(update);
});
transport.on("lost", () => table.loseTouch());
transport.on("closed", reload);
transport.on("release", (release) => release === settings.release || reload());
transport.on("table", ({ seat }) => seat === settings.seat || reload());

document.addEventListener("click", ({ target }) => {
  const { command: name, agree } = target.closest("button[data-command]")?.dataset ?? {};
  if (name) command(name, agree ? { agree: agree === "true" } : {});
});

enableSeats(root, transport, settings, command);
enableChat(document.querySelector(".table-chat"), transport, settings);
enablePreferences(document.querySelector("#preferences"), transport, settings);
enableRules(root.querySelector("[data-rules]"), document.querySelector("#rules"));
enableAttention(root, settings.words);
transport.start();
