// The table's chat. A half-typed line, and whom it is for, outlast moves, failures and reloads.

import { element, requestId, sleep } from "../dom.js";
import { forThisTab } from "./memory.js";

const MOST_LINES = 200;
const RETRY_DELAYS = [0, 300, 1000];

export function enableChat(box, transport, { table, seat: mine, words }) {
  const list = box.querySelector(".table-chat-lines");
  const unread = box.querySelector("summary .badge");
  const shown = new Set();
  let seats = [];

  transport.on("table", (summary) => (seats = summary.seats));
  transport.on("chat", ({ lines }) => {
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    const fresh = lines.filter(({ id }) => !shown.has(id));
    for (const { id, channel, seat, user, guest, name, text } of fresh) {
      shown.add(id);
      const called = seats.find((taken) => taken.seat === seat)?.name ?? name;
      const profile = element("a", { href: `/players/${user}`, target: "_blank" }, element("bdi", {}, called));
      const speaker = element("b", { class: seat && `seat-${seat}` }, profile);
      // Guests' names may repeat. Players' are told apart at the table, and spectators' here.
      if (guest) speaker.dataset.guest = seat ? words.guest : `${words.guest} #${user}`;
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

  const problem = box.querySelector(".table-problem");
  // A line without an answer may have arrived. Sent again, it keeps its id, and so counts once.
  let unanswered = forThisTab.get(`unanswered.${table}`);
  const keepUnanswered = (line) => forThisTab.set(`unanswered.${table}`, (unanswered = line));

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value;
    const channel = choice?.value;
    const isRepeat = unanswered?.text === text.trim() && unanswered.channel === channel;
    const line = isRepeat ? unanswered : { id: requestId(), text: text.trim(), channel, after: Math.max(0, ...shown) };
    keepUnanswered(line);
    input.value = "";
    const answer = await deliver(transport, { id: line.id, text, channel });
    const error = answer ? answer.error : !line.hasArrived && { message: words.unsent };
    if (unanswered === line && (answer || line.hasArrived)) keepUnanswered(null);
    problem.textContent = error?.message ?? "";
    if (error) input.value = `${text} ${input.value}`.trim();
    if (error && channel === "team") choice.value = channel; // or trying again would tell everyone
    keepDraft();
  });

  transport.on("chat", ({ lines }) => {
    const { text, after } = unanswered ?? {};
    const isIt = (line) => line.id > after && (line.seat ?? null) === mine && line.text === text.replace(/\s+/g, " ");
    if (!lines.some(isIt)) return;
    unanswered.hasArrived = true;
    keepUnanswered(null);
    if (input.value !== text) return;
    input.value = problem.textContent = "";
    keepDraft();
  });
}

/** The server's answer, or null if none came. */
async function deliver(transport, body) {
  for (const delay of RETRY_DELAYS) {
    if (delay) await sleep(delay);
    const answer = await transport.send("chat", body).catch(() => null);
    if (answer) return answer;
  }
  return null;
}
