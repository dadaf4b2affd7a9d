// Lets the player try the item out before sending it. The server draws everything else.
// Markup and words come from the jstpl_ macros in view.html.

import { cellAt, followDrag } from "./pointer.js";
import { Preview } from "./preview.js";

const HINT = 100;
const DRAGGING = 101;
const ON = 2;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const CHANGE_SHOWN_FOR = 1800;

let shapes;
/** Null unless the player has an item to place. */
let preview = null;
/** The preview that was confirmed. It stays put while the move is on its way. */
let sent = null;

/** The page offers no buttons for `place`. It still offers `pass`. */
export const handles = ["place"];

export function setup(game) {
  shapes = JSON.parse(game.format_block("jstpl_shapes"));
  game.board.addEventListener("click", (event) => onClick(game, event));
  game.board.addEventListener("pointerdown", (event) => onPointerDown(game, event));
  game.board.addEventListener("keydown", (event) => onKey(game, event));
}

/** This also runs when someone else acts, which must not disturb the preview. */
export function onUpdate(game) {
  const { item } = game.view;
  const offers = game.moves.filter((move) => move.action === "place").map((move) => move.args);
  if (!offers.length) preview = null;
  else if (preview?.item !== item) preview = new Preview(item, shapes[item], offers);
  draw(game);
}

/** Floats the points that a placement made over its compartment. */
export function notif_placed(game, { player, compartment, change }) {
  const tray = game.board.querySelector(`.seat-${player.$player} [data-compartment="${compartment}"]`);
  tray.insertAdjacentHTML("beforeend", game.format_block("jstpl_change", { change }));
  const bubble = tray.lastElementChild;
  setTimeout(() => bubble.remove(), CHANGE_SHOWN_FOR);
}

// Input

function mayAdjust() {
  return preview !== null && preview !== sent;
}

function adjust(game, change) {
  if (!mayAdjust()) return;
  change();
  draw(game);
}

async function send(game) {
  if (!mayAdjust() || !preview.fits) return;
  sent = preview;
  if (!(await game.performAction("place", preview.args))) sent = null;
}

function onClick(game, event) {
  const cell = event.target.closest(".mine .tray") && cellAt(game.board, event);
  if (!cell) return;
  game.board.querySelector("#keys").focus({ preventScroll: true });
  game.animate(() => adjust(game, () => preview.moveTo(cell)));
}

function onPointerDown(game, event) {
  const dragged = event.target.closest(".held, .preview");
  if (!dragged || event.button !== 0 || game.prefs[DRAGGING] !== ON || !mayAdjust()) return;
  const { row, column } = preview.args;
  const from = dragged.matches(".preview") && cellAt(game.board, event);
  const grip = from ? [from.row - row, from.column - column] : undefined;
  followDrag(game.board, event, {
    onMove(cell, x, y) {
      if (cell) adjust(game, () => preview.moveTo(cell, grip));
      if (!from) dragged.style.translate = cell ? "" : `${x}px ${y}px`;
    },
    onEnd() {
      dragged.style.translate = "";
      game.board.querySelector("#keys").focus({ preventScroll: true });
    },
  });
}

function onKey(game, event) {
  if (event.target.id !== "keys" || event.altKey || event.ctrlKey || event.metaKey || !mayAdjust()) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key in ARROWS) adjust(game, () => stepOrStart(game, ARROWS[key]));
  else if (key === "r") adjust(game, () => preview.rotate());
  else if (key === "f") adjust(game, () => preview.flip());
  else if (key === "h" && game.prefs[HINT] === ON) adjust(game, () => preview.hint());
  else if (key === "Enter") send(game);
  else return;
  event.preventDefault();
}

function stepOrStart(game, direction) {
  if (preview.args.compartment) preview.step(...direction);
  else preview.moveTo({ compartment: game.me.open[0], row: 2, column: 2 });
}

// Drawing

function draw(game) {
  drawPreview(game);
  game.setButtons(preview ? buttons(game) : []);
  const status = game.board.querySelector("#advice");
  const html = preview ? advice(game) : "";
  // A screen reader repeats a status that is written again.
  if (status.innerHTML !== html) status.innerHTML = html;
}

function drawPreview(game) {
  game.board.querySelector(".preview:not(.t-ghost)")?.remove();
  if (!preview) return;
  const { item, width, height, args } = preview;
  const held = game.board.querySelector(`#held-${item}`);
  held.style.setProperty("--turns", args.turns);
  held.style.setProperty("--mirror", args.flip ? -1 : 1);
  if (!args.compartment) return;
  const layer = game.board.querySelector(`.mine [data-compartment="${args.compartment}"] .layer`);
  const values = { ...args, item, width, height, seat: game.me.seat, verdict: verdict(game) };
  layer.innerHTML = game.format_block("jstpl_preview", values);
}

function verdict(game) {
  if (preview.fits) return "fits";
  return game.me.open.includes(preview.args.compartment) ? "overlaps" : "closed";
}

function advice(game) {
  const { compartment } = preview.args;
  if (!compartment) return game.format_block(game.prefs[DRAGGING] === ON ? "jstpl_drag" : "jstpl_tap");
  const cells = preview.cells.map(([row, column]) => `${"abcde"[column]}${row + 1}`).join(" ");
  return game.format_block("jstpl_where", { compartment, cells }) + game.format_block(`jstpl_${verdict(game)}`);
}

function buttons(game) {
  const button = (name, change) => ({ label: game.text(name), onClick: () => adjust(game, change) });
  return [
    button("jstpl_rotate", () => preview.rotate()),
    button("jstpl_flip", () => preview.flip()),
    ...(game.prefs[HINT] === ON ? [button("jstpl_help", () => preview.hint())] : []),
    { label: game.text("jstpl_confirm"), primary: true, disabled: !preview.fits, onClick: () => send(game) },
  ];
}
