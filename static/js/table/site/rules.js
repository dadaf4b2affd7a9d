// Shows the game's rules over the table. If they cannot be fetched, the link to them remains.

import { parse } from "../dom.js";
import { getText } from "./http.js";

export function enableRules(link, dialog) {
  document.querySelector("[data-tab=rules]")?.addEventListener("click", () => link.click());
  link.addEventListener("click", async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    dialog.showModal();
    const rules = dialog.querySelector(".table-rules");
    if (rules.children.length) return;
    rules.replaceChildren(parse(await getText(`${link.pathname}?fragment=1`).catch(() => "")));
  });
}
