// Shows pushed notices, and opens their page. It has no part in loading pages, and caches nothing.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  const { title, body, url, lang } = event.data.json();
  const pictures = { icon: "/icons/icon-192.png", badge: "/icons/badge.png" };
  // One tag for each page, so that the latest news of a table replaces the earlier.
  const options = { body, lang, tag: url, renotify: true, ...pictures };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.tag));
});

async function show(path) {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = tabs.find((tab) => new URL(tab.url).pathname === path);
  await (open ? open.focus() : self.clients.openWindow(path));
}
