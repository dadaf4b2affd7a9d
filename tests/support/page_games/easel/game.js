export const handles = ["paint"];

const calls = (window.calls = []);
let angle = 0;

export function setup(game) {
  calls.push(`setup ${game.me?.name} ${game.isSpectator}`);
  const strokes = game.board.querySelector("#strokes");
  strokes.classList.add("varnished");
  strokes.append(document.createElement("li"));
  const brush = game.format_block("jstpl_brush", { name: game.me?.name, angle, extra: "<u>!</u>" });
  game.board.querySelector("#palette").insertAdjacentHTML("beforeend", brush);
}

export function onEnteringState(game, state) {
  calls.push(`enter ${state}`);
}

export function onLeavingState(game, state) {
  calls.push(`leave ${state}`);
}

export async function notif_painted(game, args) {
  await new Promise((resolve) => setTimeout(resolve, 50));
  calls.push(`painted ${args.angle} after ${game.view.strokes.length}`);
}

export function onUpdate(game) {
  const buttons = [
    { label: game.text("jstpl_turn"), onClick: () => angle++ },
    { label: "Paint", primary: true, onClick: () => game.performAction("paint", { angle }) },
  ];
  game.setButtons(game.moves.some((move) => move.action === "paint") ? buttons : []);
}
