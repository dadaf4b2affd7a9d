// The replay page: steps through a table's stored versions. The address always names the one shown.

import { fill, setAttribute, sleep } from "../dom.js";
import { Table } from "../table.js";
import { getText } from "./http.js";
import { rememberSoundSwitch } from "./memory.js";

const TIME_PER_MOVE = 700;
const FOR_LOOKING = "[data-opens], [data-closes], summary, .t-map-buttons";

const root = document.querySelector(".t-table");
const controls = document.querySelector(".table-replay");
const slider = controls.querySelector("input");
const playButton = controls.querySelector("[data-go=play]");
const { table: id, seatShown: seat, position, unsent } = controls.dataset;
const last = Number(slider.max);
let wanted = slider.valueAsNumber;
let loading = false;
let playing = null;

rememberSoundSwitch();
const table = new Table(root, {
  resync: () => load(false),
  result: () => getText(`/tables/${id}/result?seat=${seat}`),
});

// The counter and the address follow the board, so the three always agree.
root.addEventListener("table:shown", ({ detail: { version } }) => {
  document.querySelector("[name=move]").value = version;
  controls.querySelector("output").textContent = describe(version);
  history.replaceState(null, "", `?seat=${seat}&move=${version}`);
  document.getElementById("replay-link").value = location.href;
});

// A game's script would let its pieces be moved. What only shows something still works.
for (const name of ["click", "dblclick", "keydown", "dragstart"]) {
  const block = (event) => event.target.closest(FOR_LOOKING) || event.key === "Escape" || event.stopPropagation();
  root.querySelector(".t-board").addEventListener(name, block, { capture: true });
}

function describe(version) {
  return fill(position, { n: version, total: last });
}

function go(version) {
  wanted = Math.max(1, Math.min(last, version));
  slider.value = wanted;
  setAttribute(slider, "aria-valuetext", describe(wanted));
  table.skipAhead();
  return wanted === table.version ? null : load(wanted === table.version + 1 && table.version > 0);
}

/** One request at a time: however fast the slider moves, only the latest wish is fetched next. */
async function load(isStep) {
  if (loading) return;
  const version = wanted;
  const isHurried = root.dataset.phase === "showing";
  loading = true;
  const path = `/tables/${id}/replay/${version}?seat=${seat}&step=${Number(isStep)}`;
  const update = await getText(path).then(JSON.parse, () => null);
  loading = false;
  table.tell(update ? null : unsent);
  if (!update) {
    slider.value = wanted = table.version || wanted;
    return play(false);
  }
  table.receive(update);
  // Whoever presses on while a move is being shown wants positions, not pauses.
  if (isHurried) table.skipAhead();
  if (wanted !== version) await go(wanted);
}

async function play(on) {
  const run = (playing = on ? Symbol() : null);
  playButton.ariaPressed = on;
  if (on && wanted === last) await go(1);
  while (on && playing === run) {
    if (wanted === last) return play(false);
    if (root.dataset.phase === "ready") await go(wanted + 1);
    await sleep(TIME_PER_MOVE);
  }
}

controls.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-go]")?.dataset.go;
  if (!name) return;
  play(name === "play" && !playing);
  if (name !== "play") go({ first: 1, previous: wanted - 1, next: wanted + 1, last }[name]);
});
slider.addEventListener("input", () => {
  play(false);
  go(slider.valueAsNumber);
});
go(wanted);
