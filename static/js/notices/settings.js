// The switch for push on this device, and the offer to install the site.

import { forThisBrowser } from "../table/site/memory.js";
import { currentSubscription, Refusal, renew, subscribe, unsubscribe } from "./push.js";

const card = document.getElementById("push");
const [on, off, install] = card.querySelectorAll("button[value]");

function show(state) {
  for (const part of card.querySelectorAll("[data-state]")) {
    part.hidden = !part.dataset.state.split(" ").includes(state);
  }
}

async function presentState() {
  if (!window.isSecureContext) return "insecure";
  if (!(navigator.serviceWorker && window.PushManager && window.Notification)) return "unsupported";
  const before = forThisBrowser.get("push");
  await renew();
  const after = forThisBrowser.get("push");
  const known = JSON.stringify(before) === JSON.stringify(after) ? card.dataset : after;
  return (await currentSubscription())?.endpoint === known.endpoint ? "on" : "off";
}

let busy = false;

async function change(work) {
  if (busy) return;
  busy = true;
  try {
    show(await work());
  } catch (error) {
    const line = card.querySelector("[data-state=failed]");
    line.textContent = error instanceof Refusal ? error.message : line.dataset.usually;
    show("failed");
  }
  (on.hidden ? off : on).focus();
  busy = false;
}

on.addEventListener("click", () =>
  change(async () => {
    if ((await Notification.requestPermission()) !== "granted") return "blocked";
    await subscribe(card.dataset.key);
    return "on";
  }),
);
off.addEventListener("click", () => change(() => unsubscribe().then(() => "off")));

addEventListener("beforeinstallprompt", (offer) => {
  offer.preventDefault();
  install.hidden = false;
  install.onclick = () => {
    install.hidden = true;
    offer.prompt();
  };
});

presentState().then(show, () => show("off"));
