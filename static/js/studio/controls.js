// The studio's buttons, forms, slider and keys. Each sends a command; what it changes comes as a snapshot.

import { sendCommand } from "./commands.js";
import { showToast } from "./toast.js";

const KEYS = { ArrowLeft: ["step", { by: -1 }], ArrowRight: ["step", { by: 1 }], r: ["play", { moves: 1 }] };

let lastCommand = Promise.resolve();
let underWay = 0;
let wantedStep = null;

/** Commands go one at a time, so that they are carried out as they were given. */
async function give(name, body) {
  showToast("");
  document.body.ariaBusy = Boolean(++underWay);
  const { error } = await (lastCommand = lastCommand.then(() => sendCommand(name, body)));
  document.body.ariaBusy = Boolean(--underWay);
  // The page itself shows a fault in the game, with its line.
  if (error && error.code !== "fault") showToast(error.message, { isError: true });
  else if (name !== "display") closeMenu();
}

function closeMenu() {
  document.querySelector(":popover-open")?.hidePopover();
}

function submit(form) {
  give(form.dataset.do, Object.fromEntries(new FormData(form)));
}

/** However fast the slider moves, only the latest wish is sent next. */
async function slideTo(version) {
  const isSliding = wantedStep !== null;
  wantedStep = version;
  if (isSliding) return;
  for (let sent = null; sent !== wantedStep; ) await give("go", { version: (sent = wantedStep) });
  wantedStep = null;
}

async function openFile(input) {
  const text = await input.files[0]?.text();
  input.value = "";
  if (text !== undefined) give("open", { text });
}

/** A slider that has been moved no longer follows its attribute by itself. */
export function placeSlider() {
  const slider = document.querySelector("#slider");
  if (slider && wantedStep === null && !slider.matches(":active")) slider.value = slider.defaultValue;
}

export function enableControls(root) {
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-do]:not([aria-disabled])");
    if (button) give(button.dataset.do, JSON.parse(button.dataset.body));
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event.target);
  });
  root.addEventListener("input", ({ target }) => target.id === "slider" && slideTo(target.valueAsNumber));
  root.addEventListener("change", ({ target }) => {
    if (target.id === "record-file") openFile(target);
    if (target.form?.matches("[data-at-once]")) submit(target.form);
    if (target.matches(".s-enlarges")) target.closest(".s-seat").scrollIntoView({ block: "nearest" });
  });
  // A menu opens with the table's own settings, whatever was typed into it before.
  const reset = ({ target, newState }) => target.popover && newState === "open" && target.querySelector("form")?.reset();
  root.addEventListener("beforetoggle", reset, { capture: true });
  addEventListener("blur", () => document.activeElement.matches("iframe") && closeMenu());
  addEventListener("keydown", (event) => {
    const command = KEYS[event.key];
    if (!command || event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input, select, pre")) return;
    event.preventDefault();
    if (!event.repeat || !underWay) give(...command);
  });
}
