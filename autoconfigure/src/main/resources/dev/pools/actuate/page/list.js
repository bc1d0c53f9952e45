// Every pool at a glance, the troubled ones first. One tab stop; the arrow keys move within it.

import { arrowTarget, byId, element, setText } from "./dom.js";
import { between, compact, count } from "./format.js";
import { endedRecently, lost, toneOf, trouble } from "./trouble.js";

/** A narrow screen shows this many pools, and the selected one, until asked for all. */
const FIRST_ROWS = 3;

const container = byId("pools");
const filter = byId("filter");
const showAll = byId("show-all");
const rows = new Map();

let shown = { pools: [] };

export function showList(pools, selected, now) {
  const moved = selected !== shown.selected;
  shown = { pools, selected, now };
  draw();
  if (moved) container.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

const isExpanded = () => showAll.ariaExpanded === "true";

function draw() {
  const wanted = filter.value.trim().toLowerCase();
  const matches = ({ name, findings }) =>
    name.toLowerCase().includes(wanted) || findings.some((kind) => kind.includes(wanted));
  const links = shown.pools.filter(matches).map((pool, index) => {
    if (!rows.has(pool.name)) rows.set(pool.name, row(pool.name));
    return rows.get(pool.name)(pool, index >= FIRST_ROWS && !isExpanded());
  });
  if (links.length !== container.children.length || links.some((link, i) => link !== container.children[i])) {
    const focused = document.activeElement;
    container.replaceChildren(...links);
    if (links.includes(focused)) focused.focus({ preventScroll: true });
  }
  const stop = links.find((link) => link.ariaCurrent === "true") ?? links[0];
  for (const link of links) link.tabIndex = link === stop ? 0 : -1;
  byId("no-match").hidden = links.length > 0;
  showAll.hidden = links.length <= FIRST_ROWS;
  setText(showAll, isExpanded() ? "Show fewer pools" : `Show all ${count(links.length)} pools`);
}

/** Returns a function that brings one pool's row up to date and returns it. */
function row(name) {
  const [state, threads, queue, past] = [element("span"), element("span"), element("span"), element("span.past")];
  const [threadMeter, queueMeter] = [element("span.meter"), element("span.meter")];
  const link = element(
    "a.pool",
    element("b", name),
    state,
    element("span.meters", threadMeter, queueMeter, threads, queue, past),
  );
  link.href = `#${name}`;

  return (pool, folded) => {
    const { busy, started, queued, capacity } = pool.now;
    const [worst, ...others] = pool.findings;
    link.className = `pool ${trouble(pool) ? toneOf(worst) : "info"}${folded ? " folded" : ""}`;
    link.ariaCurrent = String(name === shown.selected);
    state.className = `badge ${toneOf(worst)}`;
    setText(state, (worst ?? "healthy") + (others.length ? ` +${others.length}` : ""));
    // Of the threads that have started, as findings count them: a pool may be stuck far below its max-size.
    setText(threads, started === 0 ? "no threads" : `${share(busy, started)} busy`);
    setText(queue, `${share(queued, capacity)} queued`);
    setText(past, pastTrouble(pool));
    fill(threadMeter, busy, started);
    fill(queueMeter, queued, capacity);
    return link;
  };
}

const pastTrouble = ({ lastIncident: incident, totals }) =>
  [
    endedRecently(incident, shown.now) && `${incident.kind} ${between(incident.end, shown.now)} ago`,
    lost(totals) > 0 && `${compact(lost(totals))} lost`,
  ]
    .filter(Boolean)
    .join(" · ");

const share = (used, limit) => compact(used) + (limit === undefined ? "" : ` of ${compact(limit)}`);
const fill = (meter, used, limit) => meter.style.setProperty("--fill", `${limit ? (100 * used) / limit : 0}%`);

function expand(expanded) {
  showAll.ariaExpanded = String(expanded);
  draw();
}

function open(link) {
  if (!link) return;
  // Being the selected one keeps a row in view, and only then can it take the focus.
  showList(shown.pools, link.hash.slice(1), shown.now);
  link.focus();
  location.replace(link.hash);
}

filter.addEventListener("input", draw);
filter.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  open(container.firstElementChild);
});
container.addEventListener("keydown", (event) =>
  open(arrowTarget(event, [...container.children], "ArrowUp", "ArrowDown")),
);
container.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (!link || !isExpanded()) return;
  shown.selected = link.hash.slice(1);
  expand(false);
  link.scrollIntoView();
});
showAll.addEventListener("click", () => {
  expand(!isExpanded());
  if (!isExpanded()) showAll.scrollIntoView({ block: "nearest" });
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=radio]), select")) return;
  event.preventDefault();
  filter.focus();
});
