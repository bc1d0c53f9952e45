// The tabs of the detail view. Each is known by the id of its panel.

import { arrowTarget, byId } from "./dom.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const loaders = new Map();

const panelOf = (tab) => tab.getAttribute("aria-controls");

export const isOpen = (id) => !byId(id).hidden;

/** Has a panel load its content whenever its tab is chosen. */
export const onOpen = (id, load) => loaders.set(id, load);

/** Resolves once the panel has its content. */
export async function selectTab(id) {
  for (const tab of tabs) {
    const chosen = panelOf(tab) === id;
    tab.ariaSelected = String(chosen);
    tab.tabIndex = chosen ? 0 : -1;
    byId(panelOf(tab)).hidden = !chosen;
  }
  await loaders.get(id)?.();
}

for (const tab of tabs) {
  tab.addEventListener("click", () => selectTab(panelOf(tab)));
  tab.addEventListener("keydown", (event) => {
    const next = arrowTarget(event, tabs, "ArrowLeft", "ArrowRight");
    next?.focus();
    next?.click();
  });
}
selectTab(panelOf(tabs[0]));
