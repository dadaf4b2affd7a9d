// Suggests members' names while one is typed into an invitation.

const PAUSE_MS = 200;
let timer;

document.addEventListener("input", ({ target }) => {
  if (target.list?.id !== "member-names") return;
  clearTimeout(timer);
  timer = setTimeout(() => suggest(target), PAUSE_MS);
});

async function suggest(input) {
  const name = input.value;
  const response = await fetch(`/api/members?${new URLSearchParams({ name })}`).catch(() => null);
  const members = response?.ok ? await response.json().catch(() => []) : [];
  if (input.value === name) input.list?.replaceChildren(...members.map((each) => new Option("", each.name)));
}
