// Keeps the lobby's lists, the waiting room and the form for a new table up to date.
// The server renders and decides everything; this only asks it again at the right moments.

import { Backoff, jitter } from "./backoff.js";
import { adopt, morph, morphChildren } from "./morph.js";
import { callBackToRoom } from "./notices/room.js";
import { Socket } from "./socket.js";

const POLL_MS = 4000;
const TIMEOUT_MS = 15_000;
const LONGEST_RETRY_MS = 30_000;
const POLLS_BETWEEN_CHECKS = 10; // with a socket, only a lost message is left to catch
const LIST_PAUSE_MS = 1000; // on a busy site, news never stops
const WAIT_IS_OVER = 205;

/** A function that fetches `url()` and shows it: one request at a time, and the last one counts. */
function refresher(url, show, { pause = 0, looked } = {}) {
  const backoff = new Backoff(1000, LONGEST_RETRY_MS);
  let busy = false;
  let again = false;
  return async function refresh() {
    again = busy;
    if (busy) return;
    busy = true;
    let wait = pause;
    try {
      const signal = AbortSignal.timeout(Math.round(backoff.timeout(TIMEOUT_MS)));
      const response = await fetch(url(), { signal });
      if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
      const template = document.createElement("template");
      template.innerHTML = await response.text();
      await looked?.(response.status === WAIT_IS_OVER);
      if (response.status === WAIT_IS_OVER) return location.reload();
      if (response.ok) show(template.content, again);
      backoff.succeed();
    } catch {
      wait = backoff.fail();
      again = true;
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
    busy = false;
    if (again) refresh();
  };
}

function showSections(sections) {
  for (const section of sections.children) morph(document.getElementById(section.id), section);
}

function follow(region) {
  const { live, table } = region.dataset;
  adopt(region);
  // A section may say where to ask next, so that the server can tell what is already shown.
  const lists = () => region.querySelector("[data-next]")?.dataset.next ?? live;
  const socket = new Socket({});
  const looked = table && callBackToRoom(socket, table);
  const refresh = table
    ? refresher(() => live, (seats) => morphChildren(region, seats), { looked })
    : refresher(lists, showSections, { pause: LIST_PAUSE_MS });
  const refreshIfSeen = () => (table || !document.hidden) && refresh();
  socket.on("connect", () => {
    if (table) socket.emit("watch", { table, moves: false });
    else socket.emit("lobby", {});
    refresh();
  });
  for (const event of ["lobby", "table", "closed"]) socket.on(event, refreshIfSeen);
  document.addEventListener("visibilitychange", refreshIfSeen);
  let polls = 0;
  const poll = () => {
    if (!socket.connected || ++polls % POLLS_BETWEEN_CHECKS === 0) refreshIfSeen();
    setTimeout(poll, jitter(POLL_MS));
  };
  setTimeout(poll, jitter(POLL_MS));
}

function judge(settings) {
  const form = settings.closest("form");
  adopt(settings);
  const url = () => {
    const choices = new URLSearchParams(new FormData(form));
    choices.delete("csrf_token");
    choices.delete("form_id");
    choices.delete("name");
    return `${settings.dataset.settings}?${choices}`;
  };
  const refresh = refresher(url, (fresh, outdated) => outdated || morphChildren(settings, fresh));
  settings.addEventListener("change", refresh);
  // Going back restores the fields, but not what followed from them.
  addEventListener("pageshow", () => {
    if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") refresh();
  });
}

document.querySelectorAll("[data-live]").forEach(follow);
document.querySelectorAll("[data-settings]").forEach(judge);
