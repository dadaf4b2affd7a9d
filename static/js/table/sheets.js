// A phone's tabs. Each lays a part of the side column over the board: players, log, chat or menu.
// The root has the open one's name in `data-sheet`, and gets a "table:sheet" event at each change.

/** Shows a number on a tab, or nothing for 0. */
export function setBadge(root, tab, count) {
  const badge = root.querySelector(`[data-tab="${tab}"] .t-badge`);
  badge.hidden = !count;
  badge.textContent = count > 99 ? "99+" : count;
}

/** Shows or hides a tab's sign that something there waits for an answer. */
export function setAlert(root, tab, isOn) {
  root.querySelector(`[data-tab="${tab}"] .is-alert`).hidden = !isOn;
}

export function enableSheets(root) {
  const bar = root.querySelector(".t-tabs");
  const panels = root.querySelector(".t-panels");
  const hasTabs = () => bar.getClientRects().length > 0;

  function open(name) {
    const before = root.dataset.sheet;
    if (name === before) return;
    // The scores' row keeps its height while they are spread over the board.
    root.style.setProperty("--strip", name === "players" ? `${panels.offsetHeight}px` : "0px");
    if (name) root.dataset.sheet = name;
    else delete root.dataset.sheet;
    for (const tab of bar.querySelectorAll("[aria-expanded]")) {
      tab.setAttribute("aria-expanded", tab.dataset.tab === name);
    }
    root.dispatchEvent(new CustomEvent("table:sheet"));
  }

  function close() {
    const tab = bar.querySelector("[aria-expanded=true]");
    open(undefined);
    tab?.focus({ preventScroll: true });
  }

  /** Their own part of the board if they have one, and otherwise their panel. */
  function showPlayer(seat) {
    const area = [...root.querySelectorAll(`.t-board [data-place="player-${seat}"]`)].find(
      (each) => each.getClientRects().length,
    );
    if (!area) return open("players");
    open(undefined);
    area.scrollIntoView({ block: "nearest" });
    area.animate({ filter: ["brightness(1.5)", "none"] }, 600);
  }

  root.addEventListener("click", ({ target }) => {
    if (!hasTabs()) return;
    const tab = target.closest(".t-tab[aria-expanded]")?.dataset.tab;
    const seat = root.dataset.sheet !== "players" && target.closest(".t-panel")?.dataset.seat;
    if (tab) open(tab === root.dataset.sheet ? undefined : tab);
    else if (target.closest(".t-latest")) open("log");
    else if (target.closest(".t-closes-sheet")) close();
    else if (seat) showPlayer(seat);
  });
  // In the capture phase, since a press may replace the button.
  const onAnswer = ({ target }) => target.closest(".t-status button, [data-command]") && open(undefined);
  document.addEventListener("click", onAnswer, { capture: true });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && root.dataset.sheet && !document.querySelector("dialog:modal")) close();
  });
  addEventListener("resize", () => hasTabs() || open(undefined));
}
