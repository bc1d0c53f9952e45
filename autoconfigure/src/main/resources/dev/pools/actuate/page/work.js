// The selected pool's tasks by name and by tenant, and their recent failures. They are fetched only while in view.

import * as api from "./api.js";
import { button, byId, element, findKeyed, keyed, reveal, setChildren, table } from "./dom.js";
import { count, percent, plural, seconds, time } from "./format.js";
import { stackView } from "./stacks.js";
import { isOpen, onOpen, selectTab } from "./tabs.js";
import { lost } from "./trouble.js";

const FIRST_ROWS = 8;
const HIDDEN_MESSAGE = "******";
const COLUMNS = ["Share now", "Overall", "Running", "Queued", "Run p95", "Failed", "Lost"];

/** The ids of the tables that show all of their rows. */
const expanded = new Set();

let pool;
let tasks;

export async function refreshWork(name) {
  if (isOpen("work")) tasks = await api.tasks(name);
}

export function showWork(current) {
  if (current.name !== pool?.name) expanded.clear();
  pool = current;
  const { byName = [], byTenant = [], failures = [] } = tasks?.name === pool.name ? tasks : {};
  setChildren(
    byId("by-name"),
    byName.length > 0 ? groups("by-name", "Task", byName) : [element("p.quiet", whyEmpty())],
  );
  setChildren(byId("by-tenant"), byTenant.length > 0 ? groups("by-tenant", "Tenant", byTenant) : []);
  setChildren(byId("failures"), failures.length > 0 ? [element("h3", "Recent failures"), failures.map(failure)] : []);
  byId("work-key").hidden = byName.length === 0;
}

/** Leads to a name in the section with this id, or to the section's first entry. */
export async function revealWork(id, name) {
  await selectTab("work");
  const section = byId(id);
  if (id === "failures") {
    const entries = [...section.querySelectorAll(".entry")];
    const entry = entries.find((entry) => entry.querySelector(".task").textContent === name) ?? entries[0];
    if (entry) entry.open = true;
    return reveal(entry?.firstChild ?? byId("work"));
  }
  if (!findKeyed(section, name)) expand(id);
  reveal(findKeyed(section, name) ?? byId("work"));
}

function whyEmpty() {
  if (pool.origin === "adopted") return "An adopted pool does not tell what its tasks are.";
  return tasks?.name === pool.name ? "No task has arrived yet." : "Loading…";
}

function groups(id, heading, all) {
  const shown = expanded.has(id) ? all : all.slice(0, FIRST_ROWS);
  const toggle = () => (expanded.delete(id) ? showWork(pool) : expand(id));
  return [
    table(
      [heading, ...COLUMNS],
      shown.map(row),
      shown.map(({ name }) => name),
    ),
    all.length > FIRST_ROWS &&
      button("button.link", expanded.has(id) ? "Show fewer" : `Show all ${all.length}`, toggle),
  ];
}

function expand(id) {
  expanded.add(id);
  showWork(pool);
}

function row({ name, recentShare, share, running, queued, runTime, outcomes }) {
  const meter = element("span.meter.info");
  meter.style.setProperty("--fill", percent(recentShare));
  const trouble = (n) => (n > 0 ? element("b.loss", count(n)) : "0");
  return [
    name,
    [percent(recentShare), meter],
    percent(share),
    count(running),
    count(queued),
    seconds(runTime.count > 0 ? runTime.p95Seconds : undefined),
    trouble(outcomes.failed),
    trouble(lost(outcomes)),
  ];
}

function failure(failed) {
  const { task, type, tenant, message } = failed;
  const summary = element(
    "summary",
    element("b", type),
    " in ",
    element("span.task", task),
    element("p.quiet", `${plural(failed.count, "time")}, lately at ${time(failed.time)}`, tenant && ` for ${tenant}`),
  );
  const text =
    message === HIDDEN_MESSAGE
      ? element("p.quiet", "The message is hidden, as management.endpoint.pools.show-values asks.")
      : message && element("pre", message);
  return keyed(`${type} ${task}`, element("details.entry", summary, text, stackView(failed)));
}

onOpen("work", async () => {
  // The next poll reports a failure.
  await refreshWork(pool.name).catch(() => {});
  showWork(pool);
});
