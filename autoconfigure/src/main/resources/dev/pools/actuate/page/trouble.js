// How bad things are in a pool. These take its entry in the overview, whose findings are kinds, the most urgent first.

import { epochSeconds } from "./format.js";

const RECENT_SECONDS = 3600;

// An unbounded queue is a standing risk, not trouble. Any other kind means that work is lost or not getting done.
const MILDER = { saturated: "warning", "unused-max-size": "warning", unbounded: "neutral" };

export const toneOf = (kind) => (kind ? (MILDER[kind] ?? "critical") : "good");

/** Returns 0 for a pool that is not in trouble, and more for one in worse. */
export const trouble = (pool) => ["warning", "critical"].indexOf(toneOf(pool.findings[0])) + 1;

export const endedRecently = (incident, now) =>
  incident?.end !== undefined && epochSeconds(now) - epochSeconds(incident.end) < RECENT_SECONDS;

/** The urgency of a pool whose trouble is just over: below that of the troubled ones, and above the rest. */
export const RECOVERED = 1;

export const urgency = (pool, now) =>
  trouble(pool) ? RECOVERED + trouble(pool) : endedRecently(pool.lastIncident, now) ? RECOVERED : 0;

export const LOSSES = ["rejected", "discarded", "expired"];

export const lost = (outcomes) => LOSSES.reduce((sum, outcome) => sum + (outcomes[outcome] ?? 0), 0);
