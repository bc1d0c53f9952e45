// Hands what the endpoint says to the header, the list and the detail view. The URL's fragment names the selected pool.

import * as api from "./api.js";
import { connection, poll, report } from "./connection.js";
import { showDetail } from "./detail.js";
import { byId, setText } from "./dom.js";
import { showHeader } from "./header.js";
import { showList } from "./list.js";
import { pastOf } from "./past.js";
import { RECOVERED, urgency } from "./trouble.js";
import { refreshWork } from "./work.js";

const collator = new Intl.Collator("en", { numeric: true });

let overview;
let clockOffset;
let pools = [];
let selected;
let inDetail;

const recoveredAt = (pool) => (pool.urgency === RECOVERED ? Date.parse(pool.lastIncident.end) : 0);
const isAdopted = (pool) => pool.origin === "adopted";
const mostUrgentFirst = (a, b) =>
  b.urgency - a.urgency ||
  recoveredAt(b) - recoveredAt(a) ||
  isAdopted(a) - isAdopted(b) ||
  collator.compare(a.name, b.name);

async function refresh() {
  overview = await api.overview();
  clockOffset = Date.parse(overview.time) - Date.now();
  pools = Object.values(overview.pools)
    .map((pool) => ({ ...pool, urgency: urgency(pool, overview.time) }))
    .sort(mostUrgentFirst);
  await showSelected();
}

async function showSelected() {
  if (!overview) return;
  byId("empty").hidden = pools.length > 0;
  byId("content").hidden = pools.length === 0;
  if (pools.length === 0) return;
  const { time: now, startedAt, writable } = overview;
  const name = (selected = choose());
  showList(pools, name, now);
  const brief = pools.find((pool) => pool.name === name);
  if (!brief) return showInstead(`There is no pool “${name}” in this instance. Pick one from the list.`);

  const { writes } = api;
  const readAt = performance.now();
  const [pool, history, past] = await Promise.all([
    api.pool(name),
    api.history(name),
    pastOf(brief, overview),
    refreshWork(name),
  ]);
  if (name !== selected || writes !== api.writes) return;
  showInstead(undefined);
  inDetail = name;
  showDetail({ pool, brief, history, past, now, startedAt, writable, clockOffset, readAt });
}

/** Until someone picks a pool, the page turns to trouble as it comes up. */
function choose() {
  if (location.hash) return location.hash.slice(1);
  const current = pools.find((pool) => pool.name === selected);
  return current?.urgency >= pools[0].urgency ? selected : pools[0].name;
}

/** Shows a message in place of the detail view, or with none, the detail view again. */
function showInstead(message) {
  byId("detail").hidden = Boolean(message);
  byId("no-detail").hidden = !message;
  setText(byId("no-detail"), message ?? "");
  if (message) inDetail = undefined;
}

function showConnection() {
  showHeader(overview, pools);
  if (connection.problem && selected !== inDetail)
    showInstead(`“${selected}” cannot be shown while the page is not live.`);
}

// Touching a pool's details picks it, so that it is never swapped under the reader.
for (const event of ["pointerdown", "focusin"]) {
  byId("detail").addEventListener(event, () => history.replaceState(null, "", `#${inDetail}`));
}
addEventListener("hashchange", () => {
  showSelected().catch(report);
  if (overview) showConnection();
});

poll(refresh, showConnection);
