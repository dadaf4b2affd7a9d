// Keeps "Quit this game" true: what each way out does depends on who is still in the game.

import { getText } from "./http.js";

export function enableDeparture(root, transport, { table }) {
  const ways = document.querySelector("#departure .table-ways-out");
  if (!ways) return;
  let asked = 0;

  async function refresh() {
    const attempt = ++asked;
    const html = await getText(`/tables/${table}/departure`).catch(() => null);
    if (html === null || attempt !== asked) return;
    const fresh = ways.cloneNode();
    fresh.innerHTML = html;
    const words = (node) => node.textContent.replace(/\s/g, "");
    if (words(fresh) !== words(ways)) ways.replaceChildren(...fresh.childNodes);
  }

  let known;
  transport.on("table", ({ seats, abandon }) => {
    const now = JSON.stringify([seats, abandon]);
    if (known && known !== now) refresh();
    known = now;
  });
  // An elimination is part of a move, and so comes without a "table" event.
  root.querySelector("[data-opens=departure]")?.addEventListener("click", refresh);
}
