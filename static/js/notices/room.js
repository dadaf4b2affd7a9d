// Calls a seated player back to the waiting room when it fills, and when its game starts.

import { callApi } from "../table/site/http.js";
import { forThisBrowser } from "../table/site/memory.js";
import { chime, notify, offerNotifications } from "./alerts.js";

const CHIME_MS = 700;

/** Gives a function to await after each look at the room: a reload would cut the chime short. */
export function callBackToRoom(socket, table) {
  const card = document.getElementById("room-alert");
  const [notifies, problem] = card.querySelectorAll("input, [role=alert]");
  const title = document.title;
  let before = null;
  let calling = null;

  function see({ status, seat, seats, players }) {
    if (!status) return;
    const isFull = status === "open" && seats.length === players;
    const now = status === "playing" ? "started" : isFull ? "full" : "waiting";
    const isNews = now !== (before ?? "full") && now !== "waiting";
    card.hidden = !seat;
    document.title = seat && isFull ? `● ${card.dataset.full} · ${title}` : title;
    if (seat && isNews && (document.hidden || !document.hasFocus())) calling = call(now);
    before = now;
  }

  function call(news) {
    if (forThisBrowser.get("turn-sound") ?? true) chime();
    const shown = notifies.checked && notify(card.dataset[news], card.dataset.game);
    return Promise.all([shown, new Promise((resolve) => setTimeout(resolve, CHIME_MS))]);
  }

  offerNotifications(notifies, (obstacle) => {
    problem.hidden = !obstacle;
    problem.textContent = problem.dataset[obstacle] ?? "";
  });
  socket.on("table", see);
  return async (isOver) => {
    const isMissed = isOver ? before !== "started" : !socket.connected;
    if (isMissed) await callApi(`/api/tables/${table}`).then(see, () => {});
    if (isOver) await calling;
  };
}
