// One seat's frame: the site's own table client, with the studio's page as its transport.

import { element, setAttribute } from "../table/dom.js";
import { Table } from "../table/table.js";
import { sendCommand } from "./commands.js";

const page = document.documentElement;
const root = document.querySelector(".t-table");
const seat = Number(page.dataset.viewer);
const tellStudio = (message) => parent.postMessage({ seat, ...message }, location.origin);
let loads;
let givenToScript = {};

const table = new Table(root, {
  send: (name, body) => sendCommand(name, { ...body, seat }),
  resync: () => tellStudio({ resync: true }),
  async result() {
    const response = await fetch(`/seats/${seat}/result`);
    if (!response.ok) throw new Error(await response.text());
    return response.text();
  },
});

/** The old stylesheet stays until the new one has come, so that the board does not flash. */
function restyle(address) {
  const old = [...document.querySelectorAll("link[data-game]")];
  if (old.at(-1)?.getAttribute("href") === address) return;
  const removeOld = () => old.forEach((link) => link.remove());
  if (!address) return removeOld();
  const link = element("link", { rel: "stylesheet", href: address, "data-game": "" });
  link.addEventListener("load", removeOld);
  document.head.append(link);
}

/** Whether the view or macros that game.js has seen, and may hold on to, are no longer these. */
function outdatesScript({ view, templates }) {
  const earlier = givenToScript;
  givenToScript = { view: JSON.stringify(view) ?? earlier.view, templates: JSON.stringify(templates) ?? earlier.templates };
  return Object.entries(earlier).some(([name, given]) => given !== givenToScript[name]);
}

addEventListener("message", ({ source, origin, data }) => {
  if (source !== parent || origin !== location.origin) return;
  if (data.key !== new URLSearchParams(location.search).get("key")) return; // this frame is being replaced
  page.className = data.classes;
  setAttribute(page, "data-theme", data.theme === "system" ? null : data.theme);
  restyle(data.stylesheet);
  if (!data.update) return;
  if (outdatesScript(data.update) && data.loads !== loads) return location.reload();
  // The table fetches its end screen only once, and here a finished game can change.
  if (data.update.full) root.querySelectorAll(".t-ending > *, .t-statistics").forEach((part) => part.remove());
  // A refusal is out of date once the files or the position have changed.
  if (data.loads !== loads || data.update.version !== table.version) table.tell(null);
  loads = data.loads;
  table.receive(data.update);
});

addEventListener("error", ({ message, filename, lineno }) => {
  const file = filename.split("/").at(-1).replace(/\.[0-9a-f]+\.js$/, ".js");
  if (lineno) tellStudio({ error: `${file}:${lineno}: ${message}` });
});

tellStudio({ resync: true });
