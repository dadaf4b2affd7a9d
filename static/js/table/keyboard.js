// Tab stops and arrow keys for marked elements. A grid or a hand is one stop.

const GROUP = ".t-grid, .t-hand";

export class Keyboard {
  #marked = [];
  #reachable = new Set();

  constructor(root, choose) {
    root.addEventListener("keydown", (event) => {
      const { target, key } = event;
      if (!target.matches(".is-marked") || event.altKey || event.ctrlKey || event.metaKey) return;
      if (key === "Enter" || key === " ") {
        if (!event.repeat) choose(target);
      } else if (!this.#move(target, key)) return;
      event.preventDefault();
    });
    root.addEventListener("focusin", () => this.#placeStops());
  }

  update(marked, reachable) {
    this.#marked = marked;
    this.#reachable = reachable;
    this.#placeStops();
  }

  #placeStops() {
    const stops = new Map();
    const rank = (target) =>
      (target === document.activeElement) * 4 +
      target.matches(".is-live") * 2 +
      this.#reachable.has(target);
    for (const target of this.#marked) {
      const group = target.closest(GROUP) ?? target;
      if (rank(target) > (stops.has(group) ? rank(stops.get(group)) : 0)) stops.set(group, target);
    }
    const chosen = new Set(stops.values());
    for (const target of this.#marked) target.tabIndex = chosen.has(target) ? 0 : -1;
  }

  /** Gives whether the key is one that moves the focus. */
  #move(from, key) {
    const group = from.closest(GROUP);
    if (!group) return false;
    const members = this.#marked.filter((target) => target.closest(GROUP) === group);
    const index = members.indexOf(from);
    const column = group.matches(".t-grid")
      ? members.filter((target) => columnOf(group, target) === columnOf(group, from))
      : members;
    const destinations = {
      ArrowLeft: members[index - 1],
      ArrowRight: members[index + 1],
      ArrowUp: column[column.indexOf(from) - 1],
      ArrowDown: column[column.indexOf(from) + 1],
      Home: members[0],
      End: members.at(-1),
    };
    destinations[key]?.focus();
    return key in destinations;
  }
}

function columnOf(grid, target) {
  const index = [...grid.children].findIndex((cell) => cell.contains(target));
  return index % Number(grid.style.getPropertyValue("--columns"));
}

/** Runs a change of the page. If that removes the focused element, a neighbour gets the focus. */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const area = focused?.closest("[data-game-area]");
  const group = focused?.closest(GROUP) ?? area;
  const marked = () =>
    group?.isConnected ? [...group.querySelectorAll(".is-marked:not(.t-ghost)")] : [];
  const index = marked().indexOf(focused);
  change();
  if (!area || document.activeElement === focused) return;
  const neighbours = marked();
  const heir = focused.isConnected ? focused : (neighbours[index] ?? neighbours.at(-1));
  (heir ?? area.closest("[tabindex]"))?.focus({ preventScroll: true });
}
