// The table's chat. A half-typed line, and whom it is for, outlast moves, failures and reloads.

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
    for (const { id, channel, seat, name, text } of fresh) {
      shown.add(id);
      const speaker = element("b", { class: seat && `seat-${seat}` }, element("bdi", {}, name));
      const line = element("p", { "data-channel": channel }, speaker, " ", element("bdi", {}, text));
      const readers = list.dataset[channel]; // named only where there is a choice
      if (readers) line.prepend(element("span", { class: "badge" }, readers), " ");
      list.append(line);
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
  const choice = form.elements.channel;
  const keepDraft = () => {
    forThisTab.set(`draft.${table}`, input.value);
    if (choice) forThisTab.set(`channel.${table}`, choice.value);
  };
  if (choice) choice.value = forThisTab.get(`channel.${table}`) ?? choice.value;
  input.value = forThisTab.get(`draft.${table}`) ?? "";
  form.addEventListener("input", keepDraft);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value;
    const channel = choice?.value;
    input.value = "";
    const unsent = { error: { message: words.unsent } };
    const { error } = await transport.send("chat", { text, channel }).catch(() => unsent);
    box.querySelector(".table-problem").textContent = error?.message ?? "";
    if (error) input.value = `${text} ${input.value}`.trim();
    if (error && channel === "team") choice.value = channel; // or trying again would tell everyone
    keepDraft();
  });
}
