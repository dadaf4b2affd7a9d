// Brings an element up to date by applying only what differs between two renderings of it.
// So focus, typed text, open folds, scroll positions and whatever scripts added all stay.

/** For each node that the server drew, an untouched copy of how it last drew it. */
const drawnAs = new WeakMap();

/** Takes an element's present content as the server's. */
export function adopt(container) {
  remember(container, container.cloneNode(true));
}

function remember(node, drawing) {
  drawnAs.set(node, drawing);
  node.childNodes.forEach((child, index) => remember(child, drawing.childNodes[index]));
}

function create(drawing) {
  const node = document.importNode(drawing, true);
  remember(node, drawing);
  return node;
}

/** Nodes may stand in for one another only if this is the same. */
function identity(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const { key, place, owned } = node.dataset ?? {};
  return JSON.stringify([node.nodeName, node.id, key, place, owned]);
}

/** Makes the children of an adopted element like those of `drawing`, which it keeps. */
export function morphChildren(parent, drawing) {
  const old = [...parent.childNodes].filter((node) => drawnAs.has(node));
  const wanted = [...drawing.childNodes];
  const matches = match(old, wanted);
  const kept = new Set(matches);
  for (const node of old) if (!kept.has(node)) node.remove();

  let cursor = old.find((node) => kept.has(node)) ?? null;
  wanted.forEach((child, index) => {
    const node = matches[index];
    if (node) morph(node, child);
    if (node && outweighsAllBefore(node, cursor, kept)) cursor = node;
    if (node !== cursor) return void parent.insertBefore(node ?? create(child), cursor);
    do cursor = cursor.nextSibling;
    while (cursor && !kept.has(cursor));
  });
}

/** Moving a node costs it its focus and reloads its frames, so lesser nodes move around it. */
function outweighsAllBefore(node, cursor, kept) {
  const weight = (each) => (each.nodeType !== Node.ELEMENT_NODE ? 0 : each.id ? 2 : 1);
  while (cursor && cursor !== node) {
    if (kept.has(cursor) && weight(cursor) >= weight(node)) return false;
    cursor = cursor.nextSibling;
  }
  return cursor === node;
}

/** Pairs old nodes with wanted ones: first those of the same class, then any that may stand in. */
function match(old, wanted) {
  const matches = new Array(wanted.length);
  const free = new Set(old);
  const firstClass = (node) => identity(node) + (node.classList?.[0] ?? "");
  for (const describe of [firstClass, identity]) {
    const candidates = new Map();
    for (const node of free) {
      const description = describe(drawnAs.get(node));
      if (!candidates.has(description)) candidates.set(description, []);
      candidates.get(description).push(node);
    }
    wanted.forEach((child, index) => {
      matches[index] ??= candidates.get(describe(child))?.shift();
      free.delete(matches[index]);
    });
  }
  return matches;
}

/** The same for an element and its attributes. */
export function morph(node, drawing) {
  const before = drawnAs.get(node);
  if (before.isEqualNode(drawing)) return;
  drawnAs.set(node, drawing);
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = drawing.nodeValue;
    return;
  }
  for (const name of new Set([...before.getAttributeNames(), ...drawing.getAttributeNames()])) {
    const value = drawing.getAttribute(name);
    if (value === before.getAttribute(name)) continue;
    if (name === "class") {
      node.classList.remove(...before.classList);
      node.classList.add(...drawing.classList);
    } else if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  if (!drawing.hasAttribute("data-owned")) morphChildren(node, drawing);
}
