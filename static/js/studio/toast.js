// A passing message at the foot of the page.

const SHOWN_FOR = 7000;
const toast = document.querySelector("#toast");
let timer;

export function showToast(text, { isError = false, lasts = false } = {}) {
  clearTimeout(timer);
  toast.textContent = text;
  toast.hidden = !text;
  toast.classList.toggle("error", isError);
  if (!lasts) timer = setTimeout(() => (toast.hidden = true), SHOWN_FOR);
}

toast.addEventListener("click", () => showToast(""));
