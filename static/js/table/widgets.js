// The behaviour of the template's helpers: tooltips and dialogs.

import { element, setAttribute } from "./dom.js";
import { ignoreClickOfThisPress } from "./looking.js";

const LONG_PRESS = 450;
const TALLEST_HELD = 112;

export class Widgets {
  #root;
  #opened = new Set();

  constructor(root) {
    this.#root = root;
    enableTooltips(root);
    enableDialogs();
    holdHeight(root.querySelector(".t-status"));
  }

  /** To be called after each patch. */
  update() {
    for (const dialog of this.#root.querySelectorAll(".t-dialog[data-open]")) {
      if (!this.#opened.has(dialog.id)) dialog.open = true;
      this.#opened.add(dialog.id);
    }
    for (const target of this.#root.querySelectorAll("[data-tooltip]")) {
      if (!target.closest("[tabindex]:not(.t-frame, .t-status), button")) target.tabIndex = 0;
    }
  }
}

/** Once the status bar has needed a second row it keeps it, so the board does not jump each turn. */
function holdHeight(bar) {
  let width = 0;
  new ResizeObserver(() =>
    requestAnimationFrame(() => {
      if (bar.offsetWidth !== width) bar.style.removeProperty("--held");
      width = bar.offsetWidth;
      const { height } = bar.getBoundingClientRect();
      bar.style.setProperty("--held", `${Math.min(height, TALLEST_HELD)}px`);
    }),
  ).observe(bar);
}

function enableDialogs() {
  document.addEventListener("click", ({ target }) => {
    target.closest("[data-closes]")?.closest("dialog").close();
    const dialog = document.getElementById(target.closest("[data-opens]")?.dataset.opens);
    if (dialog?.matches("[data-modal]")) dialog.showModal();
    else dialog?.show();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || document.querySelector("dialog:modal")) return;
    // After the other listeners, so that this Escape does not also cancel a selection.
    setTimeout(() => [...document.querySelectorAll(".t-dialog[open]")].at(-1)?.close());
  });
}

function enableTooltips(root) {
  const tip = root.appendChild(
    element("div", { class: "t-tooltip", "aria-hidden": "true", hidden: "" }),
  );
  let timer;
  const hide = () => {
    clearTimeout(timer);
    tip.hidden = true;
  };
  const show = (target, delay) => {
    hide();
    if (!target) return;
    timer = setTimeout(() => {
      if (!target.isConnected) return;
      place(tip, target);
      if (delay === LONG_PRESS) ignoreClickOfThisPress();
    }, delay);
  };
  root.addEventListener("pointerover", ({ target, pointerType }) => {
    show(target.closest("[data-tooltip]"), pointerType === "touch" ? LONG_PRESS : 250);
  });
  root.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) {
      show(
        target.closest("[data-tooltip]") ??
          (target.matches(".is-marked") && target.querySelector("[data-tooltip]")),
        0,
      );
    }
  });
  root.addEventListener("pointerup", () => clearTimeout(timer));
  for (const name of ["pointercancel", "focusout", "mouseleave"]) root.addEventListener(name, hide);
  addEventListener("scroll", () => (tip.hidden = true), { capture: true, passive: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
}

function place(tip, target) {
  tip.textContent = target.dataset.tooltip;
  setAttribute(tip, "hidden", false);
  const box = target.getBoundingClientRect();
  const widest = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const above = box.top - tip.offsetHeight - 8;
  tip.style.left = `${Math.max(8, Math.min(widest, box.left + (box.width - tip.offsetWidth) / 2))}px`;
  tip.style.top = `${above < 8 ? box.bottom + 8 : above}px`;
}

/** Puts a question to the player, and resolves to whether they said yes. */
export function ask(root, question) {
  const dialog = root.querySelector(".t-question");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
