// Converts between the window's pixels and those inside scaled, rotated or zoomed elements.

/** What the element and all around it do to a length inside it. `known` saves work over many. */
export function matrixOf(element, known = new Map()) {
  if (!element) return new DOMMatrix();
  if (!known.has(element)) known.set(element, workOut(element, known));
  return known.get(element);
}

function workOut(element, known) {
  const inSvg = element.getScreenCTM?.();
  if (inSvg) return new DOMMatrix([inSvg.a, inSvg.b, inSvg.c, inSvg.d, 0, 0]);
  const { display, rotate, scale, transform, zoom } = getComputedStyle(element);
  const outer = matrixOf(element.parentElement, known).scale(Number(zoom) || 1);
  if (display === "inline" || display === "contents") return outer;
  const steps = [rotation(rotate), scaling(scale), transform].filter((step) => step !== "none");
  if (!steps.length) return outer;
  const { a, b, c, d } = new DOMMatrix(steps.join(" "));
  return outer.multiply(new DOMMatrix([a, b, c, d, 0, 0]));
}

function rotation(value) {
  if (value === "none") return value;
  const parts = value.split(" ");
  return parts.length === 2
    ? `rotate${parts[0].toUpperCase()}(${parts[1]})`
    : `rotate${parts.length === 4 ? "3d" : ""}(${parts})`;
}

function scaling(value) {
  return value === "none" ? value : `scale(${value.split(" ").slice(0, 2)})`;
}

/** A movement in the window, as the `translate` of this element must say it. */
export function inOwnPixels(element, x, y, known) {
  const zoom = Number(getComputedStyle(element).zoom) || 1;
  const moved = matrixOf(element.parentElement, known).scale(zoom).inverse().transformPoint({ x, y });
  // What is scaled to nothing has no inverse.
  return { x: moved.x || 0, y: moved.y || 0 };
}

/** How many times larger than its layout an element is shown, whichever way it is turned. */
export function magnification(element, known) {
  const { a, b, c, d } = matrixOf(element, known);
  return Math.sqrt(Math.abs(a * d - b * c));
}

export function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
