// A pool's past, for the charts. The timeline is large, so it is fetched now and then, and the overview, which comes
// every second, fills in the time since. What the page has seen of a pool before a restart is kept.

import * as api from "./api.js";
import { epochSeconds } from "./format.js";

const REFETCH_SECONDS = 15;
const SHORTEST_SAMPLE_SECONDS = 0.5;
const LONGEST_SAMPLE_SECONDS = 3;
const KEPT_SECONDS = 3600;
const KEPT_POOLS = 20;
const OUTCOMES = ["succeeded", "completed", "failed", "rejected", "discarded", "expired", "caller-ran"];

/** By pool, the one looked at last at the end. */
const pasts = new Map();
const starts = new Set();

/**
 * Returns the pool's `samples` (the oldest first, with outcomes as rates), its `incidents` (the newest first), and the
 * application's `starts` that the page knows of.
 */
export async function pastOf(pool, overview) {
  const now = epochSeconds(overview.time);
  const known = pasts.get(pool.name);
  const isCurrent =
    known?.startedAt === overview.startedAt &&
    known.samples.length > 0 &&
    now - known.fetchedAt < REFETCH_SECONDS &&
    now - known.readAt < LONGEST_SAMPLE_SECONDS &&
    JSON.stringify(pool.lastIncident) === JSON.stringify(known.pool.lastIncident);
  const past = isCurrent ? extended(known, pool, now) : fetched(await api.timeline(pool.name), known, pool, now);
  pasts.delete(pool.name);
  pasts.set(pool.name, past);
  if (pasts.size > KEPT_POOLS) pasts.delete(pasts.keys().next().value);
  starts.add(overview.startedAt);
  return { samples: past.samples, incidents: past.incidents, starts: [...starts] };
}

function fetched({ startedAt, samples, incidents }, known, pool, now) {
  const start = epochSeconds(startedAt);
  const earlierSamples = known?.samples.filter(({ time }) => time < start && time > now - KEPT_SECONDS) ?? [];
  const earlierIncidents = (known?.incidents ?? [])
    .filter((incident) => incident.startedAt !== startedAt && epochSeconds(incident.start) < start)
    .map((incident) => ({ end: new Date(known.readAt * 1000).toISOString(), ...incident }));
  return {
    startedAt,
    pool,
    readAt: now,
    fetchedAt: now,
    samples: [
      ...earlierSamples.filter((sample) => sample.startedAt !== startedAt),
      ...samples.map((sample) => ({
        ...sample,
        ...rates((outcome) => sample[outcome], sample.seconds),
        time: epochSeconds(sample.time),
        startedAt,
      })),
    ],
    incidents: [...incidents.map((incident) => ({ ...incident, startedAt })), ...earlierIncidents],
  };
}

function extended(known, pool, now) {
  const seconds = now - known.samples.at(-1).time;
  if (Math.min(seconds, now - known.readAt) < SHORTEST_SAMPLE_SECONDS) return known;
  const before = known.pool;
  const sample = {
    ...pool.now,
    ...rates((outcome) => pool.totals[outcome] - before.totals[outcome], now - known.readAt),
    wait: mean(pool.wait, before.wait),
    run: mean(pool.run, before.run),
    time: now,
    seconds,
    startedAt: known.startedAt,
  };
  return { ...known, pool, readAt: now, samples: [...known.samples, sample] };
}

const ratio = (added, over) => (added >= 0 && over > 0 ? added / over : undefined);

const rates = (added, seconds) =>
  Object.fromEntries(OUTCOMES.map((outcome) => [outcome, ratio(added(outcome), seconds)]));

const mean = ([count, seconds] = [], [countBefore, secondsBefore] = []) =>
  ratio(seconds - secondsBefore, count - countBefore);
