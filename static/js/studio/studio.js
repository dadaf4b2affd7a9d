// The studio's page: waits for each snapshot, shows it, and hands every seat's frame its update.

import { adopt, morphChildren } from "../morph.js";
import { parse, setAttribute, sleep } from "../table/dom.js";
import { enableControls, placeSlider } from "./controls.js";
import { showToast } from "./toast.js";

const RETRY_AFTER = 700;

const page = document.documentElement;
const root = document.querySelector("#studio");
let latest = null;
let wantsAll = true;
let request = new AbortController();
adopt(root);

function show(snapshot) {
  const fresh = parse(snapshot.html);
  for (const fold of fresh.querySelectorAll("details[id]")) {
    fold.open = document.getElementById(fold.id)?.open ?? fold.open;
  }
  morphChildren(root, fresh);
  placeSlider();
  setAttribute(page, "data-theme", snapshot.theme === "system" ? null : snapshot.theme);
  if (latest && snapshot.loads !== latest.loads) showToast("");
  if (snapshot.notice && snapshot.revision !== latest?.revision) showToast(snapshot.notice);
  latest = snapshot;
  Object.keys(snapshot.seats).forEach(deliver);
}

function deliver(seat) {
  const { seats, theme, stylesheet, loads, key } = latest;
  const frame = document.querySelector(`#frame-${seat}`);
  frame?.contentWindow.postMessage({ ...seats[seat], theme, stylesheet, loads, key }, location.origin);
}

/** A frame that has just loaded, or has missed an update, needs a whole drawing. */
function resync(seat) {
  const update = latest.seats[seat]?.update;
  if (!update || update.full) return deliver(seat);
  wantsAll = true;
  request.abort();
}

async function nextSnapshot() {
  request = new AbortController();
  const response = await fetch(`/snapshot?after=${wantsAll ? 0 : latest.revision}`, { signal: request.signal });
  if (!response.ok) throw new Error(response.statusText);
  return response.status === 204 ? null : response.json();
}

async function follow() {
  const offline = document.querySelector("#offline");
  for (;;) {
    const snapshot = await nextSnapshot().catch(() => false);
    if (request.signal.aborted) continue;
    offline.hidden = snapshot !== false;
    if (snapshot === false) await sleep(RETRY_AFTER);
    if (!snapshot) continue;
    if (String(snapshot.run) !== page.dataset.run) return location.reload();
    wantsAll = false;
    show(snapshot);
  }
}

addEventListener("message", ({ origin, data }) => {
  if (origin !== location.origin) return;
  if (data.resync) resync(data.seat);
  if (data.error) showToast(data.error, { isError: true, lasts: true });
});

enableControls(root);
follow();
