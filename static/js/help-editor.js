// Asks before an edit that is not saved is left behind.

const form = document.querySelector("[data-help-editor]");
let unsaved = "unsaved" in form.dataset;

form.addEventListener("input", () => (unsaved = true));
form.addEventListener("submit", () => (unsaved = false));
form.querySelector("[data-discard]").addEventListener("click", () => (unsaved = false));
window.addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
