// Finds the cell under a pointer, and follows a drag.

import { SIDE } from "./preview.js";

/** In pixels. A shorter movement is a tap. */
const SHORTEST_DRAG = 5;

/** The {compartment, row, column} of the player's own drawer at this event, or null. */
export function cellAt(board, { clientX, clientY }) {
  for (const tray of board.querySelectorAll(".mine .tray")) {
    const box = tray.getBoundingClientRect();
    const row = Math.floor(((clientY - box.top) / box.height) * SIDE);
    const column = Math.floor(((clientX - box.left) / box.width) * SIDE);
    if (row >= 0 && row < SIDE && column >= 0 && column < SIDE) {
      return { compartment: Number(tray.dataset.compartment), row, column };
    }
  }
  return null;
}

/** Follows the pointer that went down in `start`. The board captures it, so no click follows in a tray. */
export function followDrag(board, start, { onMove, onEnd }) {
  const listening = new AbortController();
  const listen = (type, listener) =>
    addEventListener(type, (event) => event.pointerId === start.pointerId && listener(event), {
      signal: listening.signal,
    });

  listen("pointermove", (event) => {
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(x, y) >= SHORTEST_DRAG) board.setPointerCapture(event.pointerId);
    if (board.hasPointerCapture(event.pointerId)) onMove(cellAt(board, event), x, y);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, () => {
      listening.abort();
      onEnd();
    });
  }
}
