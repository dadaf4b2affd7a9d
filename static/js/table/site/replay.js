// The replay page: steps through a table's stored versions. The address always names the one shown.

import { fill, setAttribute, sleep } from "../dom.js";
import { Table } from "../table.js";
import { getText } from "./http.js";

const TIME_PER_MOVE = 700;

const root = document.querySelector(".t-table");
const controls = document.querySelector(".table-replay");
const slider = controls.querySelector("input");
const playButton = controls.querySelector("[data-go=play]");
const { table: id, seatShown: seat, position, unsent } = controls.dataset;
const last = Number(slider.max);
let wanted = slider.valueAsNumber;
let loading = false;
let playing = null;

delete root.dataset.sounds; // this page has no way to mute them
const table = new Table(root, {
  resync: () => load(false),
  result: () => getText(`/tables/${id}/result?seat=${seat}`),
});

function go(version) {
  wanted = Math.max(1, Math.min(last, version));
  slider.value = wanted;
  document.querySelector("[name=move]").value = wanted;
  const text = fill(position, { n: wanted, total: last });
  controls.querySelector("output").textContent = text;
  setAttribute(slider, "aria-valuetext", text);
  return wanted === table.version ? null : load(wanted === table.version + 1 && table.version > 0);
}

/** One request at a time: however fast the slider moves, only the latest wish is fetched next. */
async function load(isStep) {
  if (loading) return;
  const version = wanted;
  loading = true;
  const path = `/tables/${id}/replay/${version}?seat=${seat}&step=${Number(isStep)}`;
  const update = await getText(path).then(JSON.parse, () => null);
  loading = false;
  table.tell(update ? null : unsent);
  if (!update) return play(false);
  table.receive(update);
  history.replaceState(null, "", `?seat=${seat}&move=${version}`);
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
