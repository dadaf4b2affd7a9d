// A form is sent once. Each has an id, by which site/web/forms.py knows a repeat that gets past this.

/** After this long the visitor may have stopped the request, and can try again. */
const LONGEST_WAIT = 10_000;

/** {form, timer}, from a form's sending until the next page. */
let sending = null;

function release() {
  clearTimeout(sending?.timer);
  sending?.form.removeAttribute("aria-busy");
  sending = null;
}

function renewId(form) {
  const field = form.querySelector("[name=form_id]");
  if (field) field.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
}

// Before any other listener, so that a repeat asks no question again. Sending it would also
// break off the first request, whose answer may be what signs the visitor in.
addEventListener(
  "submit",
  (event) => {
    if (event.target !== sending?.form) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

// After all other listeners.
addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (form.getAttribute("method") !== "post") return;
  // A script has sent it, and the page stays, so its next sending is a new one.
  if (defaultPrevented) return renewId(form);
  release();
  sending = { form, timer: setTimeout(release, LONGEST_WAIT) };
  form.setAttribute("aria-busy", "true");
});

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  release();
  document.querySelectorAll("form").forEach(renewId);
});
