// Makes points rise from where they were won, and reads out the last round's banner.

import { element } from "../dom.js";
import { clamp, onTheTable, wantsStillness, wordsOf } from "./shared.js";

const RISE = 1500;
const GAP = 4;

export function start(root, announce) {
  let known = new Set();
  return (scene, isNews) => {
    const before = known;
    const bySpot = new Map();
    known = new Set();
    const isNew = (...key) => {
      known.add(JSON.stringify(key));
      return !before.has(JSON.stringify(key));
    };
    for (const text of onTheTable(root, ".t-last-round").map(wordsOf)) {
      if (isNew(text) && isNews) announce(text);
    }
    for (const won of onTheTable(root, ".t-points-won")) {
      const { once, player, at } = won.dataset;
      if ((once !== undefined && !isNew(once, player, at)) || !isNews) continue;
      const panel = root.querySelector(`.t-panel[data-seat="${Number(player)}"]`);
      const name = panel?.querySelector(".t-panel-name").textContent;
      announce(name ? `${name} ${won.textContent}` : won.textContent);
      const spot = spotOf(root, won) ?? panel;
      if (spot) bySpot.set(spot, [...(bySpot.get(spot) ?? []), won]);
    }
    if (!document.hidden) bySpot.forEach((all, spot) => rise(root, spot, all));
  };
}

function spotOf(root, won) {
  const { at } = won.dataset;
  const named = (name) => root.querySelectorAll(`[data-${name}="${CSS.escape(at)}"]`);
  const spots = at === undefined ? [won.parentElement] : [...named("place"), ...named("cell")];
  return spots.find((spot) => spot.getClientRects().length);
}

/** They float above the page, so that a map neither clips nor shrinks them. */
function rise(root, spot, all) {
  const chips = all.map(({ dataset: { player }, textContent }) =>
    element("span", { class: player && `seat-${player}` }, textContent),
  );
  const group = element("div", { class: "t-rising", "aria-hidden": "true" }, ...chips);
  root.append(group);
  setTimeout(() => group.remove(), RISE);
  const half = group.offsetWidth / 2 + GAP;
  const follow = () => {
    if (!group.isConnected || !spot.getClientRects().length) return;
    const { x, y, width, height } = spot.getBoundingClientRect();
    const widest = document.documentElement.clientWidth - half;
    group.style.left = `${clamp(x + width / 2, half, widest)}px`;
    group.style.top = `${y + height / 2}px`;
    requestAnimationFrame(follow);
  };
  follow();
  if (wantsStillness()) return;
  group.animate(
    [
      { translate: "0 0", scale: 0.5, opacity: 0, easing: "ease-out" },
      { translate: "0 -0.8rem", scale: 1, opacity: 1, offset: 0.15 },
      { translate: "0 -2.4rem", scale: 1, opacity: 1, offset: 0.75 },
      { translate: "0 -3.2rem", scale: 1, opacity: 0 },
    ],
    { duration: RISE, fill: "forwards" },
  );
}
