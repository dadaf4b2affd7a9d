// Works out slides, flips and fades from where the keyed pieces are before and after a change.

import { centreOf, inOwnPixels, magnification } from "./geometry.js";

const SLIDE = { duration: 380, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const FLIP = { duration: 380, easing: "ease-in-out" };
const FADE = { duration: 220, easing: "ease-out" };
const ABOVE_THE_BOARD = 900;

/** Makes the change at once, and resolves when the pieces have arrived. Still ones are not looked at. */
export async function animate(root, change, isStill = () => false) {
  if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return change();
  const still = new Set(pieces(root).filter(isStill));
  const before = survey(root, still);
  const tried = [...root.querySelectorAll(".t-preview-piece")].map((each) => boxOf(each));
  for (const piece of before) piece.copy = piece.element.cloneNode(true);
  const followMaps = noteMaps(root, before);
  change();
  followMaps();
  const after = survey(root, still);
  const gone = pair(before, after);
  // A piece that the player has tried out is already where it goes.
  const isThere = ({ box }) => tried.some(({ x, y }) => Math.hypot(x - box.x, y - box.y) < 4);
  const motions = [
    ...after.filter((piece) => !isThere(piece)).flatMap((piece) => (piece.was ? move(piece) : enter(root, piece))),
    ...gone.flatMap((piece) => leave(root, piece)),
  ];
  // A tab that gets hidden stops reporting its animations, so time is the limit.
  if (motions.length) await new Promise((resolve) => setTimeout(resolve, SLIDE.duration));
}

/** A map may cut to another area. Its pieces go with it, and have not moved. */
function noteMaps(root, before) {
  const notes = [...root.querySelectorAll(".t-map-cells")].map((layer) => ({
    layer,
    was: boxOf(layer),
    held: before.filter(({ element }) => layer.contains(element)),
  }));
  return () => {
    for (const { layer, was, held } of notes.filter((note) => note.layer.isConnected)) {
      const now = boxOf(layer);
      for (const { box } of held) Object.assign(box, { x: box.x + now.x - was.x, y: box.y + now.y - was.y });
    }
  };
}

function pieces(root) {
  return [...root.querySelectorAll("[data-game-area] [data-key]")];
}

function survey(root, still) {
  const known = new Map();
  const origin = originOf(root);
  return pieces(root)
    .filter((element) => !still.has(element))
    .filter((element) => element.getClientRects().length && !element.closest(".t-ghost, .t-log, .t-latest"))
    .map((element) => ({
      element,
      ...element.dataset,
      box: boxOf(element, origin),
      width: (element.offsetWidth ?? element.getBBox().width) * magnification(element, known),
      parent: element.parentElement,
      size: { width: `${element.offsetWidth}px`, height: `${element.offsetHeight}px` },
    }));
}

/** The centre is measured from the board's corner, so a shift of the whole board is no move. */
function boxOf(element, origin = originOf(element.closest(".t-table"))) {
  const { x, y } = centreOf(element);
  return { x: x - origin.x, y: y - origin.y };
}

function originOf(root) {
  return root.querySelector(".t-frame").getBoundingClientRect();
}

/** Tells each piece what it was, and gives the old ones that are left over. */
function pair(before, after) {
  const free = new Set(before);
  const byKey = Map.groupBy(before, (old) => old.key);
  for (const isSame of [(old, piece) => old.element === piece.element, () => true]) {
    for (const piece of after) {
      piece.was ??= byKey.get(piece.key)?.find((old) => free.has(old) && isSame(old, piece));
      free.delete(piece.was);
    }
  }
  return [...free];
}

function findPlace(root, name) {
  const place = name && root.querySelector(`[data-place="${CSS.escape(name)}"]`);
  return place && place.getClientRects().length ? boxOf(place) : null;
}

/** The translation that shows an element, which lies at `from`, at `to`. */
function offset(element, from, to) {
  const { x, y } = inOwnPixels(element, to.x - from.x, to.y - from.y);
  return `${x}px ${y}px`;
}

function slide({ element, box }, start, scale = 1) {
  const first = { translate: offset(element, box, start), scale };
  const motion = element.animate([first, { translate: "0 0", scale: 1 }], SLIDE);
  // A running animation of z-index would have the page drawn again at each frame.
  const raised = element.animate({ zIndex: [ABOVE_THE_BOARD, ABOVE_THE_BOARD] }, SLIDE);
  raised.pause();
  motion.onfinish = motion.oncancel = () => raised.cancel();
  return motion;
}

function move(piece) {
  const { was, box } = piece;
  if (Math.hypot(was.box.x - box.x, was.box.y - box.y) > 2) {
    const motion = slide(piece, was.box, was.width / piece.width || 1);
    if (was.face === piece.face) return [motion];
    return [motion, piece.element.animate({ scale: ["0 1", "1 1"] }, FLIP)];
  }
  return was.face === piece.face ? [] : flip(piece);
}

/** The old face narrows to nothing, and then the new one widens. */
function flip({ element, was, box }) {
  const ghost = haunt(was, element.parentElement, box);
  return [
    vanish(ghost.element, { scale: ["1 1", "0 1.1", "0 1.1"] }, FLIP),
    element.animate({ scale: ["0 1.1", "0 1.1", "1 1"] }, FLIP),
  ];
}

function enter(root, piece) {
  const start = findPlace(root, piece.enters);
  if (start) return [slide(piece, start)];
  return [piece.element.animate({ opacity: [0, 1], scale: [1.25, 1] }, FADE)];
}

function leave(root, piece) {
  const parent = piece.parent.isConnected ? piece.parent : root.querySelector(".t-board");
  const { element, box } = haunt(piece, parent, piece.box);
  const end = findPlace(root, piece.leaves);
  if (!end) return [vanish(element, { opacity: [1, 0] }, FADE)];
  const translate = [element.style.translate, offset(element, box, end)];
  return [vanish(element, { translate, scale: [1, 0.6], opacity: [1, 1, 1, 0] }, SLIDE)];
}

/** Shows a lifeless copy of a piece at a position, under the parent whose styles it had. */
function haunt({ copy, size }, parent, position) {
  copy.classList.add("t-ghost");
  copy.inert = true;
  copy.removeAttribute("id");
  Object.assign(copy.style, size);
  parent.append(copy);
  const box = boxOf(copy);
  copy.style.translate = offset(copy, box, position);
  return { element: copy, box };
}

function vanish(ghost, keyframes, timing) {
  setTimeout(() => ghost.remove(), timing.duration);
  return ghost.animate(keyframes, { ...timing, fill: "forwards" });
}
