// Tells a player that it is their turn: in the tab's title, with a chime, and by a notification.

import { chime, dismiss, notify, offerNotifications } from "../../notices/alerts.js";
import { rememberSoundSwitch } from "./memory.js";

export function enableAttention(root, words) {
  const title = document.title;
  const sound = rememberSoundSwitch();
  const notifies = document.getElementById("turn-notification");
  let wasMyTurn = null;

  sound.addEventListener("change", () => sound.checked && chime());
  offerNotifications(notifies, (obstacle) => {
    notifies.closest("dialog").querySelector(".table-problem").textContent = words[obstacle] ?? "";
  });

  root.addEventListener("table:shown", ({ detail: { myTurn } }) => {
    document.title = myTurn ? `● ${words.yourTurn} · ${title}` : title;
    if (!myTurn && wasMyTurn) dismiss();
    if (myTurn && wasMyTurn === false) {
      if (sound.checked) chime();
      if (notifies.checked && !document.hasFocus()) notify(words.yourTurn, title);
    }
    wasMyTurn = myTurn;
  });
}
