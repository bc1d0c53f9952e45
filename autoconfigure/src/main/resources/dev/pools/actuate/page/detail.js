// Everything about the selected pool.

import { showCharts } from "./charts.js";
import { badge, byId, element, setChildren, setText } from "./dom.js";
import { showFindings } from "./findings.js";
import { showForm } from "./form.js";
import { count, plural, time } from "./format.js";
import { showIncidents } from "./incidents.js";
import { showHistory, showSettings } from "./settings.js";
import { showThreads } from "./threads.js";
import { LOSSES, lost } from "./trouble.js";
import { showWork } from "./work.js";

/**
 * `view` has the `pool`, its `brief` entry in the overview, its `history` and its `past`; the application's `now`,
 * `startedAt`, `writable` and `clockOffset` (milliseconds ahead of the browser); and `readAt`, when the page asked for them.
 */
export function showDetail(view) {
  const { pool, brief, history, past, now, startedAt, writable } = view;
  setText(byId("name"), pool.name);
  setChildren(byId("traits"), traits(pool));
  setChildren(byId("totals"), totals(brief.totals, startedAt, past.starts.length > 1));
  showFindings(pool, writable);
  showIncidents(past.incidents, now);
  showCharts(view);
  showForm(view);
  showWork(pool);
  showThreads(pool);
  showHistory(history);
  showSettings(pool);
}

function traits({ origin, settings, overrides, awaitingRestart, findings }) {
  const overridden = Object.keys(overrides).length;
  return [
    findings.length === 0 && badge("good", "healthy"),
    origin === "adopted" && badge("neutral", "adopted"),
    origin === "removed" && badge("warning", "no longer in the configuration"),
    settings.type && settings.type !== "standard" && badge("neutral", settings.type),
    settings.adaptive && badge("neutral", `adaptive, ${settings.coreSize} to ${plural(settings.maxSize, "thread")}`),
    settings.rejectionPolicy && badge("neutral", `when full: ${settings.rejectionHandler ?? settings.rejectionPolicy}`),
    overridden > 0 && badge("info", plural(overridden, "override")),
    awaitingRestart.length > 0 && badge("warning", `${plural(awaitingRestart.length, "setting")} awaiting a restart`),
  ];
}

function totals(outcomes, startedAt, restarted) {
  if (Object.keys(outcomes).length === 0) return [];
  const counted = (names) =>
    names.filter((name) => outcomes[name] > 0).map((name) => `${count(outcomes[name])} ${name}`);
  const others = counted(Object.keys(outcomes).filter((name) => !LOSSES.includes(name)));
  const losses =
    lost(outcomes) > 0
      ? element("b.loss", `${plural(lost(outcomes), "task")} lost (${counted(LOSSES).join(", ")})`)
      : "rejected" in outcomes && element("span", "no task lost");
  return [
    element("span", `Since the ${restarted ? "restart" : "start"} at ${time(startedAt)}: `),
    losses,
    element("span", losses ? others.map((text) => `, ${text}`) : others.join(", ") || "no task completed"),
  ];
}
