// Keeps the open inbox up to date. What was new in this visit stays marked.

import { adopt, morphChildren } from "../morph.js";
import { getText } from "../table/site/http.js";

const inbox = document.getElementById("inbox");
const seenAsNew = new Set([...inbox.querySelectorAll(".is-new")].map((line) => line.id));
let latest = 0;

adopt(inbox);
document.addEventListener("notices:changed", async () => {
  const attempt = ++latest;
  const template = document.createElement("template");
  template.innerHTML = await getText("/notices/list").catch(() => "");
  for (const line of template.content.querySelectorAll("li")) {
    if (line.matches(".is-new")) seenAsNew.add(line.id);
    line.classList.toggle("is-new", seenAsNew.has(line.id));
  }
  if (attempt === latest && template.innerHTML) morphChildren(inbox, template.content);
});
