// Calls a player back from another tab: with a chime, and by a notification.

import { forThisBrowser } from "../table/site/memory.js";

/** Rejects where there can be none: on plain http, and in some private windows. */
export async function serviceWorker() {
  await navigator.serviceWorker.register("/service-worker.js");
  return navigator.serviceWorker.ready;
}

/** Makes a checkbox the switch for notifications. `explain` gets "blocked", "unsupported" or null. */
export function offerNotifications(box, explain) {
  const isDenied = window.Notification?.permission === "denied";
  box.checked = Boolean(forThisBrowser.get(box.id)) && !isDenied;
  box.addEventListener("change", async () => {
    forThisBrowser.set(box.id, box.checked);
    const obstacle = box.checked ? await findObstacle() : null;
    if (obstacle) forThisBrowser.set(box.id, (box.checked = false));
    explain(obstacle);
  });
}

async function findObstacle() {
  if (!window.Notification) return "unsupported";
  if ((await Notification.requestPermission()) !== "granted") return "blocked";
  try {
    await serviceWorker().catch(() => new Notification("", { silent: true }).close());
    return null;
  } catch {
    return "unsupported";
  }
}

let shown = null;

/** About this page. Phones allow it only through a service worker. */
export async function notify(title, body) {
  const options = { body, tag: location.pathname, icon: "/icons/icon-192.png" };
  try {
    shown = new Notification(title, options);
    shown.onclick = () => window.focus();
  } catch {
    await serviceWorker()
      .then((worker) => worker.showNotification(title, { ...options, renotify: true }))
      .catch(() => {});
  }
}

/** Takes back what was shown about this page, by itself or by a push. */
export async function dismiss() {
  shown?.close();
  shown = null;
  const worker = await navigator.serviceWorker?.getRegistration().catch(() => null);
  const all = await worker?.getNotifications?.({ tag: location.pathname });
  all?.forEach((notification) => notification.close());
}

let audio;

/** Two soft notes. Browsers allow sound only once the page has been touched. */
export function chime() {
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
