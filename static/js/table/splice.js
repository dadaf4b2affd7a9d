// The client's half of turnery/views/render/patch.py.

/** Gives the new text, or null if the patch was made for another text. Positions are code points. */
export function applyPatch(text, patch) {
  if (!Array.isArray(patch)) return patch === 0 ? text : patch;
  const old = Array.from(text);
  let at = 0;
  let result = "";
  for (const step of patch) {
    if (typeof step === "string") {
      result += step;
      at += Array.from(step).length;
    } else if (step.length === 1) result += step[0];
    else if (step.length === 2) result += old.slice(step[0], step[0] + step[1]).join("");
    else if (step < 0) at -= step;
    else result += old.slice(at, (at += step)).join("");
  }
  return at === old.length ? result : null;
}
