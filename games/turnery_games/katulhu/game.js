// Swapping toys and the two highlights. The server hears of a line-up only once it is confirmed.

export const handles = ["confirm"];

const [HIGHLIGHT_MATCHED, HIGHLIGHT_ON_HOVER, ON] = [100, 101, 1];
const LONG_PRESS = 450;

/** The toy under the mouse, or under a finger that has stayed on it. */
let pointed = null;
/** The server knows no order for the two resting toys, so theirs is kept here. */
let resting = "";

const toysOf = (game) => [...game.board.querySelectorAll(".mine > .toy:not(.t-ghost)")];
const lettersOf = (toys) => toys.map((toy) => toy.dataset.toy).join("");
const lineupOf = (game) => lettersOf(toysOf(game).slice(0, 4));
const selectedOf = (game) => toysOf(game).find((toy) => toy.ariaPressed === "true");
const toyAt = (event) => event.target.closest(".mine > .toy");

export function setup(game) {
  const listen = (name, listener) => game.board.addEventListener(name, listener);
  let timer;
  let wasLongPress = false;
  const point = (toy) => {
    clearTimeout(timer);
    pointed = toy;
    highlight(game);
  };

  listen("click", (event) => {
    // A click from the keyboard has no `detail`.
    if (toyAt(event)?.matches("button") && !(wasLongPress && event.detail)) choose(game, toyAt(event));
  });
  listen("keydown", (event) => toyAt(event) && pressKey(game, event));
  listen("pointerover", (event) => event.pointerType !== "touch" && point(toyAt(event)));
  listen("pointerout", () => point(null));
  listen("pointerdown", (event) => {
    wasLongPress = false;
    if (event.pointerType !== "touch" || game.prefs[HIGHLIGHT_ON_HOVER] !== ON) return;
    timer = setTimeout(() => {
      wasLongPress = true;
      point(toyAt(event));
    }, LONG_PRESS);
  });
  listen("contextmenu", (event) => event.pointerType === "touch" && toyAt(event) && event.preventDefault());
  listen("focusin", () => highlight(game));
  listen("focusout", () => highlight(game));
}

export function onUpdate(game) {
  const draft = game.loadDraft();
  if (draft && draft !== lettersOf(toysOf(game))) {
    const toys = toysOf(game).sort((a, b) => draft.indexOf(a.dataset.toy) - draft.indexOf(b.dataset.toy));
    toys[0]?.parentElement.append(...toys);
    resting = draft.slice(4);
  }
  const [fifth, sixth] = toysOf(game).slice(4);
  if (fifth && lettersOf([sixth, fifth]) === resting) fifth.before(sixth);
  const confirm = () => game.performAction("confirm", { lineup: lineupOf(game) });
  const button = { label: game.text("jstpl_confirm"), primary: true, onClick: confirm };
  game.setButtons(game.moves.some((move) => move.action === "confirm") ? [button] : []);
  describe(game);
  highlight(game);
}

function choose(game, toy) {
  const selected = selectedOf(game);
  (selected ?? toy).ariaPressed = String(!selected);
  if (!selected || selected === toy) return;
  const swapped = toysOf(game).map((each) => (each === toy ? selected : each === selected ? toy : each));
  game.animate(() => toy.parentElement.append(...swapped));
  resting = lettersOf(swapped.slice(4));
  game.saveDraft(lettersOf(swapped));
  if (pointed === toy) pointed = selected;
  describe(game);
  selected.focus({ preventScroll: true });
  highlight(game);
}

function pressKey(game, event) {
  const toys = toysOf(game);
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) toys[toys.indexOf(event.target) + step]?.focus();
  if (event.key === "Escape" && selectedOf(game)) choose(game, selectedOf(game));
}

function describe(game) {
  toysOf(game).forEach((toy, index) => {
    toy.setAttribute("aria-description", game.text(index < 4 ? "jstpl_playing" : "jstpl_resting", { number: index + 1 }));
  });
}

function highlight(game) {
  const toys = game.view.state === "ChooseToys" ? toysOf(game).slice(0, 4) : [];
  const studied = pointed ?? toys.find((toy) => toy.matches(":focus-visible"));
  const position = game.prefs[HIGHLIGHT_ON_HOVER] === ON ? toys.indexOf(studied) : -1;
  const matched = [];
  for (const cat of game.board.querySelectorAll(".cat:not(.t-ghost)")) {
    const wants = [...cat.dataset.wants];
    const isMet = (index) => wants[index] === toys[index]?.dataset.toy;
    const matches = game.prefs[HIGHLIGHT_MATCHED] === ON && wants.every((want, index) => want === "-" || isMet(index));
    const isKeen = position >= 0 && isMet(position);
    cat.classList.toggle("matched", matches);
    cat.classList.toggle("keen", isKeen);
    cat.querySelectorAll(".want").forEach((want, index) => want.classList.toggle("keen", isKeen && index === position));
    if (matches) matched.push(cat.querySelector(".name").textContent);
  }
  const spoken = game.board.querySelector(".spoken");
  const news = matched.length ? game.text("jstpl_matched", { cats: matched.join(", ") }) : "";
  if (spoken.textContent !== news) spoken.textContent = news;
}
