// Looking is never a move: a finger has no hover, so its way of looking must not also be a click.

const COVERED = ".t-covered";

/** The first tap on something covered only uncovers it, until a tap elsewhere. */
export function enableUncovering(root) {
  let isTouch = false;
  root.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType !== "mouse"), { capture: true });
  root.addEventListener(
    "click",
    (event) => {
      const { target, detail } = event;
      const covered = target.closest(COVERED) ?? target.closest(".is-marked")?.querySelector(COVERED);
      for (const each of root.querySelectorAll(".is-uncovered")) {
        if (each !== covered) each.classList.remove("is-uncovered");
      }
      if (!covered || !isTouch || !detail || covered.matches(".is-uncovered")) return;
      covered.classList.add("is-uncovered");
      event.stopPropagation();
    },
    { capture: true },
  );
}

/** To be called during a long press: some browsers end one with a click. */
export function ignoreClickOfThisPress() {
  const over = new AbortController();
  const listen = (name, listener) => addEventListener(name, listener, { capture: true, signal: over.signal });
  listen("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
    over.abort();
  });
  for (const name of ["pointerdown", "keydown"]) listen(name, () => over.abort());
}
