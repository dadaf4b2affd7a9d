// Dragging a source onto a target: the same as clicking one and then the other.

import { inOwnPixels } from "./geometry.js";

/** In pixels. A shorter movement is a tap. */
export const SLACK = 8;

export function enableDragging(root, choose) {
  root.addEventListener("pointerdown", (event) => {
    const source = event.target.closest(".is-draggable");
    if (source && event.isPrimary && event.button === 0) follow(source, event, choose);
  });
  root.addEventListener("dragstart", (event) => {
    if (event.target.closest?.(".is-marked")) event.preventDefault();
  });
}

function follow(source, start, choose) {
  const over = new AbortController();
  const listen = (name, listener) => addEventListener(name, listener, { signal: over.signal });
  const carried = source.querySelector("[data-key]") ?? source;
  const frame = source.closest(".t-table").querySelector(".t-frame");
  const top = () => frame.offsetTop;
  const topAtStart = top();
  let dragging = false;

  const end = () => {
    over.abort();
    carried.classList.remove("is-dragged");
    carried.style.removeProperty("translate");
  };
  listen("pointermove", ({ pageX, pageY }) => {
    const [x, y] = [pageX - start.pageX, pageY - start.pageY];
    if (!dragging && Math.hypot(x, y) < SLACK) return;
    if (!dragging && !source.matches(".is-selected")) choose(source);
    if (!source.matches(".is-selected")) return end();
    dragging = true;
    // Selecting may add a button to the status bar, which pushes the board down.
    const shift = top() - topAtStart;
    const moved = inOwnPixels(carried, x, y - shift);
    carried.classList.add("is-dragged");
    carried.style.translate = `${moved.x}px ${moved.y}px`;
  });
  listen("pointercancel", end);
  listen("pointerup", ({ clientX, clientY }) => {
    end();
    if (!dragging) return;
    swallowClick();
    const target = document
      .elementFromPoint(clientX, clientY)
      ?.closest(".is-live, .is-not-allowed");
    if (target) choose(target);
  });
}

/** The browser follows a drag with a click, which would take the selection back. */
export function swallowClick() {
  const swallow = (event) => event.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
}
