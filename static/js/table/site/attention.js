// Tells a player that it is their turn: in the tab's title, with a chime, and by a notification.

import { forThisBrowser } from "./memory.js";

export function enableAttention(root, words) {
  const title = document.title;
  const sound = checkbox("turn-sound", true);
  const notify = checkbox("turn-notification", false);
  let wasMyTurn = null;
  let notification = null;

  sound.addEventListener("change", () => sound.checked && chime());
  notify.addEventListener("change", async () => {
    const refused =
      notify.checked && (await window.Notification?.requestPermission()) !== "granted";
    if (refused) forThisBrowser.set(notify.id, (notify.checked = false));
    notify.closest("dialog").querySelector(".table-problem").textContent = refused
      ? words.blocked
      : "";
  });

  root.addEventListener("table:shown", ({ detail: { myTurn } }) => {
    document.title = myTurn ? `● ${words.yourTurn} · ${title}` : title;
    if (!myTurn) notification?.close();
    if (myTurn && wasMyTurn === false) {
      if (sound.checked) chime();
      if (notify.checked && !document.hasFocus()) notification = raise(words.yourTurn, title);
    }
    wasMyTurn = myTurn;
  });
}

function checkbox(id, initially) {
  const box = document.getElementById(id);
  box.checked = forThisBrowser.get(id) ?? initially;
  box.addEventListener("change", () => forThisBrowser.set(id, box.checked));
  return box;
}

function raise(heading, body) {
  try {
    const notification = new Notification(heading, { body, tag: location.pathname });
    notification.onclick = () => window.focus();
    return notification;
  } catch {
    return null; // Phones allow notifications only from a service worker.
  }
}

let audio;

/** Two soft notes. Browsers allow sound only once the page has been touched. */
function chime() {
  if (navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  [659, 880].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.11;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.12, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.5);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.5);
  });
}
