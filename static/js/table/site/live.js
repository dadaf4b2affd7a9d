// The site's page for a live table: connects the table, the transport and all around them.

import { jitter } from "../../backoff.js";
import { readJson } from "../dom.js";
import { Table } from "../table.js";
import { enableAttention } from "./attention.js";
import { enableCatchUp } from "./catch_up.js";
import { enableChat } from "./chat.js";
import { enableIntroduction } from "./introduction.js";
import { enableDeparture } from "./departure.js";
import { forThisTab } from "./memory.js";
import { enablePreferences } from "./preferences.js";
import { enableRules } from "./rules.js";
import { enableSeats } from "./seats.js";
import { SiteTransport } from "./transport.js";
import { TurnEnd } from "./turn_end.js";

const SHORTEST_TIME_BETWEEN_RELOADS = 5000;
const LONGEST_TIME_BETWEEN_RELOADS = 60_000;
/** New files make every open page reload, so each picks its own moment. */
const RELOADS_SPREAD_OVER = 3000;

const root = document.querySelector(".t-table");
const settings = readJson(document, "#table-settings");
const transport = new SiteTransport(settings);
const turnEnd = settings.turnBased && new TurnEnd(root, transport, settings, (why) => table.tell(why));
const table = new Table(root, transport, {
  isRealTime: settings.realTime,
  draftMemory: {
    get: () => forThisTab.get(`move.${settings.table}.${settings.seat}`),
    set: (draft) => forThisTab.set(`move.${settings.table}.${settings.seat}`, draft),
  },
  confirmTurnEnd: turnEnd && ((body) => turnEnd.confirm(body)),
});
let reloading = false;

/** In the middle of a deploy, servers of both releases may answer; so reloads back off. */
function reload(spread = 0) {
  if (reloading) return;
  reloading = true;
  table.loseTouch();
  const since = Math.abs(Date.now() - (forThisTab.get("reloaded") ?? 0));
  const inARow = since < 2 * LONGEST_TIME_BETWEEN_RELOADS ? (forThisTab.get("reloads") ?? 0) : 0;
  const gap = Math.min(LONGEST_TIME_BETWEEN_RELOADS, SHORTEST_TIME_BETWEEN_RELOADS * 2 ** inARow);
  setTimeout(
    () => {
      forThisTab.set("reloaded", Date.now());
      forThisTab.set("reloads", inARow + 1);
      location.reload();
    },
    Math.max(jitter(gap) - since, Math.random() * spread),
  );
}

async function command(name, body = {}) {
  const unsent = { error: { message: settings.words.unsent } };
  const { error } = await transport.send(name, body).catch(() => unsent);
  table.tell(error?.message);
}

transport.on("update", (update) => {
  const isDrawn = update.page !== undefined || update.patch !== undefined;
  if (!isDrawn || (update.full && update.assets !== root.dataset.assets)) reload(RELOADS_SPREAD_OVER);
  if (!reloading) table.receive(update);
});
transport.on("lost", () => table.loseTouch());
transport.on("closed", () => reload());
transport.on("release", (release) => release === settings.release || reload(RELOADS_SPREAD_OVER));
transport.on("table", ({ seat }) => seat === settings.seat || reload());

document.addEventListener("click", ({ target }) => {
  const { command: name, agree } = target.closest("button[data-command]")?.dataset ?? {};
  if (name) command(name, agree ? { agree: agree === "true" } : {});
});

function resendUnsent() {
  const body = turnEnd && turnEnd.takeUnsent();
  if (body) table.resend(body);
}

root.addEventListener("table:shown", resendUnsent, { once: true });
enableSeats(root, transport, settings, command);
enableDeparture(root, transport, settings);
enableChat(document.querySelector(".table-chat"), transport, settings);
enablePreferences(document.querySelector("#preferences"), transport, settings);
enableRules(root.querySelector("[data-rules]"), document.querySelector("#rules"));
enableIntroduction(root);
enableCatchUp(root, table, transport, settings);
enableAttention(root, settings.words);
transport.start();
