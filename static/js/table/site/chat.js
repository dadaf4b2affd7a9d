// The table's chat. A half-typed line outlasts moves, failures and reloads.

import { element } from "../dom.js";
import { forThisTab } from "./memory.js";

const MOST_LINES = 200;

export function enableChat(box, transport, { table, words }) {
  const list = box.querySelector(".table-chat-lines");
  const unread = box.querySelector("summary .badge");
  const shown = new Set();

  transport.on("chat", ({ lines }) => {
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    const fresh = lines.filter(({ id }) => !shown.has(id));
    for (const { id, seat, name, text } of fresh) {
      shown.add(id);
      const speaker = element("b", { class: seat && `seat-${seat}` }, element("bdi", {}, name));
      list.append(element("p", {}, speaker, " ", element("bdi", {}, text)));
    }
    while (list.children.length > MOST_LINES) list.firstElementChild.remove();
    if (atEnd) list.scrollTop = list.scrollHeight;
    if (!box.open && fresh.length) {
      unread.textContent = Number(unread.textContent) + fresh.length;
      unread.hidden = false;
    }
  });
  box.addEventListener("toggle", () => {
    unread.textContent = "";
    unread.hidden = true;
    list.scrollTop = list.scrollHeight;
  });

  const form = box.querySelector("form");
  if (!form) return;
  const input = form.elements.text;
  const keepDraft = () => forThisTab.set(`draft.${table}`, input.value);
  input.value = forThisTab.get(`draft.${table}`) ?? "";
  input.addEventListener("input", keepDraft);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value;
    input.value = "";
    const unsent = { error: { message: words.unsent } };
    const { error } = await transport.send("chat", { text }).catch(() => unsent);
    box.querySelector(".table-problem").textContent = error?.message ?? "";
    if (error) input.value = `${text} ${input.value}`.trim();
    keepDraft();
  });
}
