// Small tools that the addons share.

/** The game's own elements that match, without those in sentences and in copies. */
export function onTheTable(root, selector) {
  return [...root.querySelectorAll(`[data-game-area] ${selector}`)].filter(
    (each) => !each.closest(".t-log, .t-description, .t-ghost, .t-look"),
  );
}

export function wantsStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** What a screen reader would say of an element's content. */
export function wordsOf(source) {
  const words = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    if (node !== source && node.matches("[hidden], [aria-hidden=true]")) return "";
    return ` ${node.getAttribute("aria-label") ?? [...node.childNodes].map(words).join("")} `;
  };
  return words(source).replace(/\s+/g, " ").trim();
}

export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
