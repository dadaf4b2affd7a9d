// What every page has: the header's menu, the theme switch, confirmations and copy buttons.

import "./forms.js";
import "./times.js";

const menu = document.querySelector(".site-menu");

document.addEventListener("click", (event) => {
  if (!menu.contains(event.target)) menu.open = false;
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});

menu.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches("[data-confirm]") && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  } else if (form.matches("[data-theme-switch]")) {
    event.preventDefault();
    switchTheme(form, event.submitter);
  }
});

// Without a reload, so that a game in progress keeps its half-made move.
function switchTheme(form, chosen) {
  const root = document.documentElement;
  if (chosen.value === "system") delete root.dataset.theme;
  else root.dataset.theme = chosen.value;
  for (const button of form.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button === chosen);
  }
  const body = new FormData(form, chosen);
  fetch(form.action, { method: "POST", body, redirect: "manual", keepalive: true }).catch(() => {});
}

async function copy(button) {
  const input = document.getElementById(button.dataset.copy);
  input.select();
  // The clipboard API exists only on https and localhost; a club's own network has neither.
  const copied = await navigator.clipboard?.writeText(input.value).then(() => true, () => false);
  if (!copied && !document.execCommand("copy")) return;
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.copied;
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}
