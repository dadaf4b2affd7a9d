// Draws a card enlarged, above everything else on the page.

import { element } from "../dom.js";
import { clamp } from "./shared.js";

const [WIDTH, HEIGHT] = [260, 380];
const LEAST_GROWTH = 1.5;
const MARGIN = 12;
const NOT_COPIED = /^(id|tabindex|autofocus|data-(mark-.*|key|place|cell|order|tooltip|close-look))$/;
const STATES = ["is-marked", "is-live", "is-selected", "is-not-allowed", "is-draggable"];
/** Whatever places the card on the board must not place its copy. */
const UNPLACED = `position: fixed; inset: 0 auto auto 0; margin: 0; box-sizing: border-box;
  max-width: none; max-height: none; translate: none; rotate: none; scale: none; transform: none;
  transform-origin: 0 0; transition: none; animation: none; opacity: 1; pointer-events: none;`;

/** Shows the card beside itself or in the middle of the window, and gives a way to remove it. */
export function enlarge(root, card, { isBeside, hint }) {
  const body = card.querySelector(":scope > .t-look-body");
  const copy = copyOf(body ?? card);
  copy.classList.toggle("is-modal", !isBeside);
  const size = body ? "" : `width: ${card.offsetWidth}px; height: ${card.offsetHeight}px;`;
  copy.style.cssText += (UNPLACED + size).replaceAll(";", " !important;");
  if (!body && !isPainted(card)) copy.style.backgroundColor = colourBehind(card);
  // Beside the card it keeps the game's styles, and as a popover nothing clips or covers it.
  card.parentElement.append(copy);
  copy.showPopover();

  const lines = [card.dataset.tooltip, hint].filter(Boolean).map((text) => element("p", {}, text));
  const caption = element(
    "div",
    { class: "t-look-caption", popover: "manual", "aria-hidden": "true" },
    ...lines,
  );
  if (lines.length) root.appendChild(caption).showPopover();
  arrange(copy, caption, Boolean(body), isBeside && card.getBoundingClientRect());
  return () => [copy, caption].forEach((each) => each.remove());
}

function copyOf(source) {
  const copy = source.cloneNode(true);
  for (const each of [copy, ...copy.querySelectorAll("*")]) {
    const names = each.getAttributeNames().filter((name) => NOT_COPIED.test(name));
    for (const name of names) each.removeAttribute(name);
    if (each.matches(".is-marked")) each.classList.remove(...STATES);
  }
  copy.classList.replace("t-look-body", "t-look-drawing");
  copy.classList.add("t-look");
  return Object.assign(copy, { hidden: false, inert: true, ariaHidden: "true", popover: "manual" });
}

function hasColour(each) {
  return getComputedStyle(each).backgroundColor !== "rgba(0, 0, 0, 0)";
}

function isPainted(card) {
  return [card, ...card.querySelectorAll("*")].some(
    (each) =>
      each.matches("svg, img") || hasColour(each) || getComputedStyle(each).backgroundImage !== "none",
  );
}

function colourBehind(card) {
  let behind = card;
  while (behind.parentElement && !hasColour(behind)) behind = behind.parentElement;
  return getComputedStyle(behind).backgroundColor;
}

function arrange(copy, caption, isOwnSize, card) {
  const room = { width: document.documentElement.clientWidth, height: innerHeight };
  const zoom = copy.currentCSSZoom ?? 1;
  const natural = copy.getBoundingClientRect();
  const below = caption.offsetHeight && caption.offsetHeight + MARGIN;
  const grown = Math.max(LEAST_GROWTH, Math.min(WIDTH / natural.width, HEIGHT / natural.height));
  const scale = Math.min(
    isOwnSize ? 1 / zoom : grown,
    (room.width - 2 * MARGIN) / natural.width,
    (room.height - 2 * MARGIN - below) / natural.height,
  );
  const [ownWidth, ownHeight] = [natural.width * scale, natural.height * scale];
  const [width, height] = [Math.max(ownWidth, caption.offsetWidth), ownHeight + below];

  let [x, y] = [(room.width - width) / 2, (room.height - height) / 2];
  // Above the card if there is room, where it hides none of the row that the card is in.
  if (card && card.top >= height + 2 * MARGIN) {
    x = clamp(card.x + (card.width - width) / 2, MARGIN, room.width - MARGIN - width);
    y = card.top - MARGIN - height;
  } else if (card) {
    const isRight = room.width - card.right > Math.min(card.left, width + 2 * MARGIN);
    x = isRight ? card.right + MARGIN : card.left - MARGIN - width;
    x = clamp(x, MARGIN, room.width - MARGIN - width);
    y = clamp(card.y + (card.height - ownHeight) / 2, MARGIN, room.height - MARGIN - height);
  }
  const shift = `${(x + (width - ownWidth) / 2) / zoom}px, ${y / zoom}px`;
  copy.style.setProperty("transform", `translate(${shift}) scale(${scale})`, "important");
  caption.style.translate = `${x + (width - caption.offsetWidth) / 2}px ${y + ownHeight + MARGIN}px`;
}
