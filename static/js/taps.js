// One intent, one effect: the second half of a double tap does nothing, whatever is under it by then.
//
// For a moment after a tap, a shield the size of a fingertip covers its spot, on the next page too.
// So this is a blocking script, not a module: it must run before a page can be tapped.
// A control that is meant to be pressed in quick succession has `data-repeats`.

{
  const CONTROLS = "button, a[href], summary, label, [role=button], [type=checkbox], [type=submit]";
  const IN_A_GAME = ".is-marked, [aria-pressed], [data-opens], [data-closes], summary";
  const MILLISECONDS = 500;
  const RADIUS = { mouse: 6, finger: 20 };
  const STORED_AS = "turnery.tap";

  const shield = Object.assign(document.createElement("div"), { className: "tap-shield", popover: "manual" });
  // All but a modal dialog's own content is inert, so the shield follows one that opens or closes.
  const dialogs = new MutationObserver(() => place());
  let pointer = "mouse";
  let lastTap = null;
  let until = 0;
  let timer;

  const place = () => {
    const parent = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement;
    if (shield.parentNode === parent) return;
    parent.append(shield);
    shield.showPopover?.();
  };

  const lowerIn = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      dialogs.disconnect();
      shield.remove();
    }, delay);
  };

  const raise = ({ x, y, radius, cursor, at }) => {
    const age = Date.now() - at;
    if (!(age >= 0 && age < MILLISECONDS)) return;
    const size = `${2 * radius}px`;
    Object.assign(shield.style, { left: `${x - radius}px`, top: `${y - radius}px`, width: size, height: size, cursor });
    until = at + MILLISECONDS;
    place();
    dialogs.observe(document.documentElement, { attributeFilter: ["open"], subtree: true });
    lowerIn(until - Date.now());
  };

  const guard = (tap) => {
    raise(tap);
    try {
      sessionStorage.setItem(STORED_AS, JSON.stringify(tap));
    } catch {
      // Without storage the shield ends with its page.
    }
  };

  const guardFromLastPage = () => {
    try {
      raise(JSON.parse(sessionStorage.getItem(STORED_AS)) ?? {});
    } catch {
      // As above.
    }
  };

  /** What a game's own script does with quick taps is its business, unless it toggles or moves. */
  const actsOnce = (target) => {
    const control = target.closest(CONTROLS);
    if (!control || control.matches("[aria-disabled=true]") || control.closest("[data-repeats]")) return false;
    return !control.closest("[data-game-area]") || Boolean(control.closest(IN_A_GAME));
  };

  const listen = (name, listener) => addEventListener(name, listener, { capture: true });
  const absorb = (event) => {
    event.stopImmediatePropagation();
    if (event.type !== "pointerdown") event.preventDefault();
  };

  listen("pointerdown", (event) => {
    pointer = event.pointerType;
    if (event.target !== shield) return;
    absorb(event);
    lowerIn(2 * MILLISECONDS); // a tap that began on the shield must end on it
  });
  listen("mousedown", (event) => event.target === shield && absorb(event));
  listen("click", (event) => {
    const { target, clientX: x, clientY: y } = event;
    if (target === shield) {
      absorb(event);
      return lowerIn(until - Date.now());
    }
    // Keys and scripts click without a `detail`.
    if (!event.detail || !(target instanceof Element)) return;
    const radius = pointer === "mouse" ? RADIUS.mouse : RADIUS.finger;
    lastTap = { x, y, radius, cursor: getComputedStyle(target).cursor, at: Date.now() };
  });
  // A click that ends a drag or a long press is stopped before it gets this far.
  document.addEventListener("click", ({ target, detail }) => detail && actsOnce(target) && guard(lastTap), { capture: true });
  // Scripts say so when a tap on anything else has had an effect.
  listen("tap:used", () => lastTap && guard(lastTap));
  // A held key would go on to press whichever button gets the focus next.
  listen("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.closest?.(CONTROLS) && actsOnce(event.target)) absorb(event);
  });
  addEventListener("pageshow", ({ persisted }) => persisted && guardFromLastPage());
  guardFromLastPage();
}
