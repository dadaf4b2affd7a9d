// Rolls each die that is new, or whose number of rolls has changed.

import { fill, sleep } from "../dom.js";
import { onTheTable, wantsStillness, wordsOf } from "./shared.js";

const ROLL = 650;
const FLASHES = 6;
const RINGED = 1200;

export function start(root, announce) {
  let known = new Map();
  return (scene, isNews) => {
    const before = known;
    const rowsNamed = new Map();
    const rolled = [];
    known = new Map();
    for (const row of onTheTable(root, ".t-dice")) {
      const name = row.dataset.diceName;
      rowsNamed.set(name, (rowsNamed.get(name) ?? 0) + 1);
      const dice = [...row.querySelectorAll(":scope > .t-die")].filter((die, index) => {
        const key = `${index} ${rowsNamed.get(name)} ${name}`;
        if (faceOf(die)) known.set(key, die.dataset.rolls);
        return known.has(key) && known.get(key) !== before.get(key);
      });
      if (!isNews || !dice.length || !row.getClientRects().length) continue;
      announce(fill(row.dataset.rolled, { faces: dice.map((die) => wordsOf(faceOf(die))) }));
      rolled.push(...dice);
    }
    if (document.hidden) return null;
    return wantsStillness() ? rolled.forEach(ring) : Promise.all(rolled.map(roll));
  };
}

function faceOf(die) {
  return die.querySelector(":scope > .t-face");
}

const ringTimers = new WeakMap();

function ring(die) {
  clearTimeout(ringTimers.get(die));
  die.classList.add("is-rolled");
  ringTimers.set(
    die,
    setTimeout(() => die.classList.remove("is-rolled"), RINGED),
  );
}

async function roll(die, index) {
  const sides = [...die.parentElement.querySelector(":scope > .t-sides").children];
  const turn = (index % 2 ? -1 : 1) * (300 + Math.random() * 120);
  die.animate(
    [
      { rotate: `${-turn}deg`, translate: "0 0", easing: "ease-out" },
      { translate: "0 -45%", scale: 1.12, offset: 0.25, easing: "ease-in" },
      { translate: "0 0", scale: 1, offset: 0.55, easing: "ease-out" },
      { rotate: `${turn / 40}deg`, translate: "0 -12%", offset: 0.78, easing: "ease-in" },
      { rotate: "0deg", translate: "0 0" },
    ],
    ROLL,
  );
  die.classList.add("is-rolling");
  let side = Math.floor(Math.random() * sides.length);
  const ends = performance.now() + ROLL * 0.75;
  while (sides.length && performance.now() < ends) {
    side += 1 + Math.floor(Math.random() * (sides.length - 1));
    const flash = die.appendChild(sides[side % sides.length].cloneNode(true));
    flash.classList.add("t-flash");
    flash.ariaHidden = "true";
    await sleep((ROLL * 0.75) / FLASHES);
    flash.remove();
  }
  die.classList.remove("is-rolling");
  await sleep(ends + ROLL * 0.25 - performance.now());
}
