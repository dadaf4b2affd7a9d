// The header's count of new notices, and its way to the next table that waits.

import { jitter } from "../backoff.js";
import { Socket } from "../socket.js";
import { request } from "../table/site/http.js";
import { forThisBrowser } from "../table/site/memory.js";

const POLL_MS = 15_000;
const POLLS_BETWEEN_CHECKS = 20; // with a socket, only a lost message is left to catch

const bell = document.querySelector(".site-bell");
const next = document.querySelector(".site-next");
const page = new URLSearchParams({ page: location.pathname });

function show({ unread, label, waiting, waiting_label: waitingLabel, rematch }) {
  const count = bell.querySelector("span");
  count.hidden = !unread;
  count.textContent = unread < 100 ? unread : "99+";
  bell.setAttribute("aria-label", label);
  document.body.classList.toggle("has-rematch-offer", Boolean(rematch));
  if (!next) return;
  next.hidden = !waiting;
  next.querySelector("b").textContent = waiting;
  next.querySelector("a").setAttribute("aria-label", waitingLabel);
}

let busy = false;
let again = false;

/** A page that is in view has read the notices about itself. */
async function refresh() {
  again = busy;
  if (busy || document.hidden) return;
  busy = true;
  try {
    const status = await (await request(`/notices/status?${page}`)).json();
    show(status);
    document.dispatchEvent(new Event("notices:changed"));
    if (status.unread_here && !document.hidden) {
      await request(`/notices/read?${page}`, { method: "POST" });
      await (await import("./alerts.js")).dismiss();
    }
  } catch {
    // The next event or poll tries again.
  }
  busy = false;
  if (again) refresh();
}

// By now the page's own scripts have run, and opened its socket if it has one.
addEventListener("DOMContentLoaded", () => {
  const socket = Socket.first ?? new Socket();
  const report = () => {
    socket.emit("notices", { hidden: document.hidden });
    refresh();
  };
  socket.on("connect", report);
  socket.on("notices", refresh);
  document.addEventListener("visibilitychange", report);
  if (socket.connected) report();
  let polls = 0;
  const poll = () => {
    if (!socket.connected || ++polls % POLLS_BETWEEN_CHECKS === 0) refresh();
    setTimeout(poll, jitter(POLL_MS));
  };
  setTimeout(poll, jitter(POLL_MS));
});

if (forThisBrowser.get("push")) import("./push.js").then(({ renew }) => renew()).catch(() => {});
