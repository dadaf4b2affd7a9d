// Moves and turns the previewed piece by keys and by dragging. Clicks on marks come through Input.

import { SLACK, swallowClick } from "../drag.js";
import { inOwnPixels } from "../geometry.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function enableKeys(root, preview) {
  const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey);
  const first = (event) => {
    if (!preview.placement || !isPlain(event) || !onKey(root, preview, event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("keydown", first, { capture: true });
  // By now an arrow has moved the focus, and a piece that lies on the board goes with it.
  document.addEventListener("keydown", (event) => {
    const spot = event.key in ARROWS && isPlain(event) && preview.spotOf(document.activeElement);
    if (spot && preview.placement?.spot) preview.change((placement) => placement.moveTo(spot));
  });
}

/** Gives whether the key was used. */
function onKey(root, preview, { key, target, repeat }) {
  const { placement } = preview;
  const spot = preview.spotOf(target);
  if (key in ARROWS && spot && placement.hasShape) {
    const isHere = placement.spot?.board === spot.board;
    preview.change(() => (isHere ? placement.step(ARROWS[key]) : placement.moveTo(spot)), true);
    return true;
  }
  if (key === "Enter" && spot && spot === placement.held) {
    if (!repeat) preview.confirm();
    return true;
  }
  const isOnBoard =
    target === document.body
      ? root.querySelector(".t-frame:hover")
      : target.closest(".t-frame, .t-status") && !target.closest("input, textarea, select, dialog");
  const { turn, flip, words } = placement.settings;
  const change = {
    r: turn && (() => placement.turn(false)),
    f: flip && (() => placement.turn(true)),
    h: words.hint && (() => placement.hint()),
  }[key.toLowerCase()];
  if (!isOnBoard || typeof change !== "function") return false;
  preview.change(change, Boolean(spot));
  return true;
}

export function enableDragging(root, preview) {
  root.addEventListener("pointerdown", (event) => {
    const source = event.target.closest(".t-preview.is-active, .t-preview-piece");
    if (source && preview.placement && event.isPrimary && event.button === 0) {
      follow(preview, source, event);
    }
  });
  root.addEventListener("dragstart", (event) => {
    if (event.target.closest?.(".t-preview, .t-preview-piece")) event.preventDefault();
  });
  root.addEventListener("click", (event) => {
    if (event.target.closest(".is-marked")) return;
    if (event.target.closest(".t-preview.is-active")) preview.change((each) => each.turn(false));
    const spot = event.target.closest(".t-preview-piece") && spotAt(preview, event);
    if (spot) preview.choose(spot.target, true);
  });
}

function spotAt(preview, { clientX, clientY }) {
  const under = document.elementsFromPoint(clientX, clientY);
  return under.map((each) => preview.spotOf(each.closest(".is-marked"))).find(Boolean);
}

function follow(preview, source, start) {
  const over = new AbortController();
  const listen = (name, listener) =>
    addEventListener(name, (event) => event.pointerId === start.pointerId && listener(event), {
      signal: over.signal,
    });
  const inHand = source.matches(".t-preview");
  const corner = preview.placement.spot;
  let under = inHand ? null : spotAt(preview, start);
  const grip = under ? [under.x - corner.x, under.y - corner.y] : undefined;
  let dragging = false;

  const end = () => {
    over.abort();
    source.classList.remove("is-dragged");
    source.style.removeProperty("translate");
  };
  listen("pointermove", (event) => {
    const [x, y] = [event.pageX - start.pageX, event.pageY - start.pageY];
    if (!dragging && Math.hypot(x, y) < SLACK) return;
    // The piece under a finger is redrawn on the way, which would end its events.
    if (!dragging) source.closest(".t-table").setPointerCapture(event.pointerId);
    dragging = true;
    const spot = spotAt(preview, event);
    if (spot && spot !== under) preview.change((placement) => placement.moveTo(spot, grip));
    under = spot;
    if (!inHand) return;
    const moved = spot ? { x: 0, y: 0 } : inOwnPixels(source, x, y);
    source.classList.add("is-dragged");
    source.style.translate = `${moved.x}px ${moved.y}px`;
  });
  listen("pointercancel", end);
  listen("pointerup", () => {
    end();
    if (!dragging) return;
    swallowClick();
    preview.placement?.held?.target.focus({ preventScroll: true });
  });
}
