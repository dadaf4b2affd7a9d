// Who is at the table: bots, who is online, clocks, watchers and the vote to abandon.

import { element, fill } from "../dom.js";
import { setAlert } from "../sheets.js";
import { ask } from "../widgets.js";

export function enableSeats(root, transport, { seat: mine, words }, command) {
  const panels = new Map();
  let table = null;
  let online = [];
  let clocks = null;
  /** Without a clock, only the server knows who is late. That holds until the next move. */
  let late = [];

  for (const panel of root.querySelectorAll(".t-panel")) {
    const seat = Number(panel.dataset.seat);
    const parts = {
      guest: element("span", { hidden: "" }, words.guest),
      presence: element("span", { class: "table-presence" }),
      clock: element("span", {
        class: "table-clock",
        role: "timer",
        title: words.clock,
        hidden: "",
      }),
      replace: element(
        "button",
        { type: "button", class: "button small", hidden: "" },
        words.replace,
      ),
    };
    parts.replace.addEventListener("click", async () => {
      const question = fill(words.replaceQuestion, { player: nameOf(seat) });
      if (await ask(root, question)) command("replace", { seat });
    });
    panel.querySelector(".t-panel-notes").append(...Object.values(parts));
    panels.set(seat, parts);
  }

  const seated = (seat) => table?.seats.find((taken) => taken.seat === seat);
  const nameOf = (seat) => seated(seat).name;
  const amSeated = () => table?.status === "playing" && seated(mine)?.left === false;
  const amPlaying = () => amSeated() && !root.querySelector(`.t-panel.is-out[data-seat="${mine}"]`);

  function showPresence() {
    for (const [seat, { guest, presence }] of panels) {
      guest.hidden = seat === mine || !seated(seat)?.guest;
      const kind = seated(seat)?.bot ? "bot" : online.includes(seat) ? "online" : "offline";
      presence.dataset.kind = kind;
      presence.textContent = words[kind];
      presence.hidden = seat === mine || Boolean(seated(seat)?.left);
    }
  }

  function setClocks(given) {
    clocks = given && { ...given, at: performance.now() };
    showClocks();
  }

  function showClocks() {
    for (const [seat, { clock, replace }] of panels) {
      const running = clocks?.running.includes(seat);
      const left = clocks?.left[seat] - (running ? (performance.now() - clocks.at) / 1000 : 0);
      clock.hidden = Number.isNaN(left) || Boolean(seated(seat)?.bot || seated(seat)?.left);
      if (!clock.hidden) clock.textContent = formatTime(left, words);
      clock.classList.toggle("is-running", Boolean(running));
      clock.classList.toggle("is-long", clock.textContent.length > 5);
      clock.classList.toggle("is-late", left < 0);
      const isLate = late.includes(seat) || (!clock.hidden && running && left < 0);
      replace.hidden = !isLate || seat === mine || !amPlaying();
    }
    setAlert(root, "players", [...panels.values()].some(({ replace }) => !replace.hidden));
  }

  function showVote() {
    const vote = root.querySelector(".table-vote");
    vote.hidden = !table.abandon.length || !amPlaying();
    setAlert(root, "menu", !vote.hidden);
    vote.querySelector("p").textContent = fill(words.wantAbandon, {
      names: table.abandon.map(nameOf),
    });
    for (const button of vote.querySelectorAll("button")) {
      button.hidden = (button.dataset.agree === "true") === table.abandon.includes(mine);
    }
    root.querySelector("[data-opens=departure]")?.toggleAttribute("hidden", !amSeated());
  }

  transport.on("table", (summary) => {
    table = summary;
    late = table.late;
    setClocks(table.status === "playing" ? table.clocks : null);
    showPresence();
    showVote();
  });
  transport.on("update", (update) => {
    if (!update.full) late = [];
    setClocks(update.clocks);
  });
  transport.on("presence", ({ online: seats, spectators, watching }) => {
    online = seats;
    showPresence();
    const unnamed = spectators - watching.length;
    const names = unnamed > 0 ? [...watching, fill(words.anonymous, { n: unnamed })] : watching;
    const line = root.querySelector(".table-watchers");
    line.hidden = !names.length;
    line.textContent = fill(words.watching, { names });
  });
  setInterval(() => root.matches(".is-out-of-touch") || showClocks(), 500);
}

function formatTime(left, words) {
  const sign = left < 0 ? "−" : "";
  const total = Math.ceil(Math.abs(left));
  const [days, hours, minutes] = [total / 86400, (total / 3600) % 24, (total / 60) % 60].map(
    Math.floor,
  );
  const two = (number) => String(number).padStart(2, "0");
  if (days) return sign + fill(words.days, { days, hours });
  return `${sign}${hours ? `${hours}:${two(minutes)}` : minutes}:${two(total % 60)}`;
}
