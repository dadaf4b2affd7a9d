// Small tools that the table's modules share.

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) setAttribute(made, name, value);
  made.append(...children);
  return made;
}

/** Sets an attribute, or removes it for null, undefined and false. */
export function setAttribute(target, name, value) {
  if (value === null || value === undefined || value === false) target.removeAttribute(name);
  else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, value);
}

/** Parses HTML that the server made and escaped. */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Puts values in place of a translated text's {placeholders}. */
export function fill(text, values) {
  return text.replace(/\{(\w+)\}/g, (_, name) => (name in values ? show(values[name]) : "…"));
}

function show(value) {
  return Array.isArray(value) ? value.map(show).join(", ") : String(value);
}

export function readJson(root, selector) {
  return JSON.parse(root.querySelector(selector).textContent);
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A name for one request, so that the server acts once however often it is sent. */
export function requestId() {
  return crypto.getRandomValues(new Uint32Array(3)).reduce((id, n) => id + n.toString(36), "");
}
