// Hands what the endpoint says to the header, the list and the detail view. The URL's fragment names the selected pool.

import * as api from "./api.js";
import { attempt, connection, poll } from "./connection.js";
import { showDetail } from "./detail.js";
import { byId, setText } from "./dom.js";
import { showHeader } from "./header.js";
import { showList } from "./list.js";
import { pastOf } from "./past.js";
import { urgency } from "./trouble.js";
import { refreshWork } from "./work.js";

const collator = new Intl.Collator("en", { numeric: true });

let overview;
let pools = [];
let selected;
let inDetail;

async function refresh() {
  overview = await api.overview();
  const rank = (pool) => 2 * urgency(pool, overview.time) + (pool.origin !== "adopted");
  pools = Object.values(overview.pools)
    .map((pool) => ({ ...pool, rank: rank(pool) }))
    .sort((a, b) => b.rank - a.rank || collator.compare(a.name, b.name));
  await showSelected();
}

async function showSelected() {
  if (!overview) return;
  byId("empty").hidden = pools.length > 0;
  if (pools.length === 0) {
    byId("content").hidden = true;
    return;
  }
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
  showDetail({ pool, brief, history, past, now, startedAt, writable, readAt });
}

/** Until someone picks a pool, the page turns to trouble as it comes up. */
function choose() {
  if (location.hash) return location.hash.slice(1);
  const current = pools.find((pool) => pool.name === selected);
  const stays = current && urgency(current, overview.time) >= urgency(pools[0], overview.time);
  return stays ? selected : pools[0].name;
}

/** Shows a message in place of the detail view, or with none, the detail view again. */
function showInstead(message) {
  byId("content").hidden = false;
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
addEventListener("hashchange", () => attempt(connection.problem ? refreshFromList : showSelected));

/** Moves the list's selection at once, as the application may not answer. */
function refreshFromList() {
  if (overview) showList(pools, (selected = choose()), overview.time);
  showConnection();
  return refresh();
}

poll(refresh, showConnection);
