// The client's half of turnery/views/render/patch.py.

const SURROGATE = /[\ud800-\udfff]/;

/** Gives the new text, or null if the patch was made for another text. Positions are code points. */
export function applyPatch(text, patch) {
  if (!Array.isArray(patch)) return patch === 0 ? text : patch;
  // Splitting a long page is slow, and most have no character that takes two units.
  const old = SURROGATE.test(text) ? Array.from(text) : text;
  let at = 0;
  let result = "";
  for (const step of patch) {
    if (typeof step === "string") {
      result += step;
      at += Array.from(step).length;
    } else if (Array.isArray(step)) result += step[0];
    else if (step < 0) at -= step;
    else {
      const kept = old.slice(at, (at += step));
      result += old === text ? kept : kept.join("");
    }
  }
  return at === old.length ? result : null;
}
