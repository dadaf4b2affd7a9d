// The game's preferences: stored on the server, and applied at once.

import { request } from "./http.js";

export function enablePreferences(dialog, transport, { table, words }) {
  for (const select of dialog.querySelectorAll("select[data-preference]")) {
    let stored = select.value;
    let saving = Promise.resolve();
    show(select);

    async function save() {
      const { value } = select;
      const body = new URLSearchParams({ id: select.dataset.preference, value });
      const response = await request(`/tables/${table}/preferences`, {
        method: "POST",
        body,
      }).catch(() => null);
      dialog.querySelector(".table-problem").textContent = response?.ok ? "" : words.unsent;
      if (!response?.ok) {
        select.value = stored;
        return show(select);
      }
      stored = value;
      if ("needsReload" in select.dataset) location.reload();
      else transport.resync();
    }

    select.addEventListener("change", () => {
      show(select);
      saving = saving.then(save);
    });
  }
}

function show(select) {
  const classesOf = (option) => option.dataset.css.split(/\s+/).filter(Boolean);
  const [chosen] = select.selectedOptions;
  document.documentElement.classList.remove(...[...select.options].flatMap(classesOf));
  document.documentElement.classList.add(...classesOf(chosen));
  select.nextElementSibling.textContent = chosen.dataset.description;
}
