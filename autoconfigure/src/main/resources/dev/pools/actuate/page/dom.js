// All content goes in as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

/** Makes an element from "tag.class.class" and its children. Falsy children are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

export const badge = (tone, text) => element(`span.badge.${tone}`, text);

export const button = (selector, text, onclick) => Object.assign(element(selector, text), { type: "button", onclick });

/** Tells setChildren which element of the page this one stands for, wherever it has moved in its list. */
export function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

export const findKeyed = (parent, key) =>
  [...parent.querySelectorAll("[data-key]")].find((node) => node.dataset.key === key);

/** Each cell carries its heading, which the style shows beside it where there is no room for columns. */
export function table(headings, rows, keys = []) {
  const cell = (content, column) => {
    const node = element("td", content);
    node.dataset.label = headings[column];
    return node;
  };
  const row = (cells, index) => keyed(keys[index] ?? index, element("tr", cells.map(cell)));
  const head = headings.map((heading) => element("th", heading));
  return element("table", element("thead", element("tr", head)), element("tbody", rows.map(row)));
}

/** Brings an element into view and gives it the focus. */
export function reveal(node) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true, focusVisible: true });
  node.scrollIntoView({ block: "center" });
}

// These two change only what differs. So a refresh keeps the focus, selected text, open details and a click under way.

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function setChildren(node, children) {
  const focused = document.activeElement;
  updateChildren(node, children.flat().filter(Boolean));
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}

function updateChildren(parent, wanted) {
  const identity = (node, index) => `${node.nodeName} ${node.dataset?.key ?? index}`;
  const present = new Map([...parent.childNodes].map((node, index) => [identity(node, index), node]));
  wanted.forEach((model, index) => {
    const node = present.get(identity(model, index)) ?? model;
    if (node !== model) update(node, model);
    if (node !== parent.childNodes[index]) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(node, model) {
  if (node.nodeType === Node.TEXT_NODE) return setText(node, model.textContent);
  if (node.className !== model.className) node.className = model.className;
  if (node.style.cssText !== model.style.cssText) node.style.cssText = model.style.cssText;
  node.onclick = model.onclick;
  updateChildren(node, [...model.childNodes]);
}

/** Returns the item that an arrow key, Home or End leads to, if the event is such a key. */
export function arrowTarget(event, items, back, forward) {
  const at = items.indexOf(event.target);
  const target = items[{ [back]: at - 1, [forward]: at + 1, Home: 0, End: items.length - 1 }[event.key]];
  if (target) event.preventDefault();
  return target;
}
