// Shows a newcomer the goal and how to move, until they close it or have played a turn.

import { forThisBrowser } from "./memory.js";

export function enableIntroduction(root) {
  const card = root.querySelector(".t-introduction");
  if (!card || forThisBrowser.get(card.dataset.seenAs)) return;
  let ownMoves = 0;
  const close = () => {
    card.hidden = true;
    forThisBrowser.set(card.dataset.seenAs, true);
  };
  card.hidden = false;
  card.querySelector("button").addEventListener("click", close);
  root.addEventListener("table:shown", ({ detail: { isOwn, myTurn, status } }) => {
    ownMoves += Number(isOwn);
    if (status !== "playing") card.hidden = true;
    // At some tables it is always one's turn.
    if (ownMoves > (myTurn ? 2 : 0)) close();
  });
}
