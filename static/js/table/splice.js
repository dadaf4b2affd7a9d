// The client's half of turnery/views/render/patch.py.

const SURROGATE = /[\ud800-\udfff]/;

/** Gives the new text, or null if the patch was made for another text. Positions are code points. */
export function applyPatch(text, patch) {
  if (!Array.isArray(patch)) return patch === 0 ? text : patch;
  // Splitting a long page is slow, and most have no character that takes two units.
  const isPlain = !SURROGATE.test(text);
  const old = isPlain ? text : Array.from(text);
  const piece = (start, end) => (isPlain ? old.slice(start, end) : old.slice(start, end).join(""));
  let at = 0;
  let result = "";
  for (const step of patch) {
    if (typeof step === "string") {
      result += step;
      at += Array.from(step).length;
    } else if (step.length === 1) result += step[0];
    else if (step.length === 2) result += piece(step[0], step[0] + step[1]);
    else if (step < 0) at -= step;
    else result += piece(at, (at += step));
  }
  return at === old.length ? result : null;
}
