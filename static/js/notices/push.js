// This browser's push subscription, and keeping the server's copy of it true.

import { request } from "../table/site/http.js";
import { forThisBrowser } from "../table/site/memory.js";
import { serviceWorker } from "./alerts.js";

const { user, login } = document.querySelector(".site-bell").dataset;

/** The server's reason, fit to be shown. */
export class Refusal extends Error {}

export async function currentSubscription() {
  const worker = await navigator.serviceWorker.getRegistration();
  return (await worker?.pushManager.getSubscription()) ?? null;
}

export async function subscribe(key) {
  const { pushManager } = await serviceWorker();
  // One that was left behind may be for another key, or known to another account.
  await (await pushManager.getSubscription())?.unsubscribe();
  const bytes = atob(key.replaceAll("-", "+").replaceAll("_", "/"));
  const applicationServerKey = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  await report(await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }));
}

export async function unsubscribe() {
  const response = await request("/notices/push/off", { method: "POST" });
  if (!response.ok) throw new Error(response.statusText);
  forThisBrowser.set("push", null);
  await (await currentSubscription())?.unsubscribe();
}

/** The server forgets a subscription at sign-out, and a browser may replace it at any time. */
export async function renew() {
  const known = forThisBrowser.get("push");
  const subscription = known?.user === user && (await currentSubscription());
  if (subscription && (known.login !== login || known.endpoint !== subscription.endpoint)) {
    await report(subscription);
  }
}

async function report(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  const body = new URLSearchParams({ endpoint, ...keys });
  const response = await request("/notices/push", { method: "POST", body });
  if (!response.ok) throw new Refusal((await response.json()).error.message);
  forThisBrowser.set("push", { user, login, endpoint });
}
