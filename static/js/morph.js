// Brings part of a page up to date in place, so that focus, typed text and a half-made click last.

/** Makes `parent`'s children like `fresh`'s. Elements with an id are matched by it. */
export function morphChildren(parent, fresh) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  for (const old of [...parent.children]) {
    if (old.id && !ids.has(old.id)) old.remove();
  }
  let here = parent.firstChild;
  for (const node of wanted) {
    const old = counterpart(node, here);
    if (!old) {
      parent.insertBefore(node, here);
      continue;
    }
    while (here !== old && !here.id) here = drop(here);
    if (here === old) here = here.nextSibling;
    else parent.insertBefore(old, here);
    morph(old, node);
  }
  while (here) here = drop(here);
}

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

function counterpart(node, here) {
  if (!node.id) return here && !here.id && here.nodeName === node.nodeName ? here : null;
  while (here && here.id !== node.id) here = here.nextSibling;
  return here;
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}
