// Tab stops and arrow keys for marked elements. A grid, a map or a hand is one stop.

import { centreOf } from "./geometry.js";

const GROUP = ".t-grid, .t-hand, .t-dice, .t-hex-grid, .t-map";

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
    let members = this.#marked.filter((target) => target.closest(GROUP) === group);
    // A map is large, so there the keys skip what cannot be chosen.
    const worthwhile = members.filter((target) => target === from || this.#reachable.has(target));
    if (group.matches(".t-map") && this.#reachable.size) members = worthwhile;
    const destinations = { ...neighbours(group, members, from), Home: members[0], End: members.at(-1) };
    destinations[key]?.focus();
    return key in destinations;
  }
}

/** One pair of arrows goes through all members in order, and the other crosses the lines. */
function neighbours(group, members, from) {
  const beside = (line) => [-1, 1].map((way) => line[line.indexOf(from) + way]);
  const { shape } = group.dataset;
  let [across, down] = [beside(members), beside(members)];
  if (shape === "flat-hex") across = [-1, 1].map((way) => nearest(members, from, "x", "y", way));
  else if (shape) down = [-1, 1].map((way) => nearest(members, from, "y", "x", way));
  else if (group.matches(".t-grid")) {
    down = beside(members.filter((target) => columnOf(group, target) === columnOf(group, from)));
  }
  return { ArrowLeft: across[0], ArrowRight: across[1], ArrowUp: down[0], ArrowDown: down[1] };
}

/** Of two hexagons that are as near, each way takes its own side, so the other way leads back. */
function nearest(members, from, axis, side, way) {
  const start = centreOf(from);
  const slack = from.getBoundingClientRect().height / 4;
  let [best, least] = [undefined, Infinity];
  for (const member of members) {
    const centre = centreOf(member);
    const [ahead, aside] = [axis, side].map((name) => (centre[name] - start[name]) * way);
    const cost = ahead + Math.abs(aside - slack / 4);
    if (ahead > slack && cost < least) [best, least] = [member, cost];
  }
  return best;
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
  const others = marked();
  // On a map, a far cell would take the view away from the move just made.
  const window = group?.isConnected && group.matches(".t-map") ? group.firstElementChild : null;
  const heir = focused.isConnected ? focused : (window ?? others[index] ?? others.at(-1));
  (heir ?? area.closest("[tabindex]"))?.focus({ preventScroll: true });
}
