// For a player who comes back: marks what has changed on the board since their last move, and
// links to the replay from there. Unread chat is counted on its tab.

import { setBadge } from "../sheets.js";
import { getText } from "./http.js";
import { forThisBrowser } from "./memory.js";

export function enableCatchUp(root, table, transport, settings) {
  const link = root.querySelector(".table-catch-up");
  const replay = `/tables/${settings.table}/replay`;
  let isFirst = true;
  transport.on("update", async ({ own, version, page }) => {
    const moved = own === true ? version : own?.version;
    const isBack = isFirst && moved < version;
    isFirst = false;
    if (!link || !moved) return;
    link.href = `${replay}?move=${moved}`;
    link.hidden = false;
    if (!isBack) return;
    const then = await getText(`${replay}/${moved}`).then(JSON.parse, () => null);
    if (then && table.version === version) table.markChanges(then.page, page);
  });
  countUnreadChat(root, transport, settings);
}

function countUnreadChat(root, transport, { table, seat }) {
  const box = root.querySelector(".table-chat");
  const list = box.querySelector(".table-chat-lines");
  const unread = new Set();
  let read = forThisBrowser.get(`chat-read.${table}`) ?? 0;
  const count = () => {
    if (unread.size && box.open && box.getClientRects().length) {
      forThisBrowser.set(`chat-read.${table}`, (read = Math.max(...unread)));
      unread.clear();
    }
    setBadge(root, "chat", unread.size);
  };
  transport.on("chat", ({ lines }) => {
    for (const line of lines) if (line.id > read && (!seat || line.seat !== seat)) unread.add(line.id);
    count();
  });
  root.addEventListener("table:sheet", () => {
    if (root.dataset.sheet !== "chat") return;
    box.open = true;
    list.scrollTop = list.scrollHeight;
    count();
  });
}
