// The selected pool's past. Each chart leads with its present figure, which also serves those who cannot see it.

import { byId, element, setChildren, setText } from "./dom.js";
import { count, epochSeconds, rate, seconds } from "./format.js";
import { createPlot } from "./plot.js";

const MIN_WINDOW_SECONDS = 60;
const DEFAULT_SPAN_SECONDS = 600;
const GAP_SECONDS = 0.5;

const OUTCOMES = [
  { key: "succeeded", color: "green", area: true },
  { key: "completed", color: "green", area: true },
  { key: "failed", color: "red" },
  { key: "rejected", color: "amber" },
  { key: "discarded", color: "pink" },
  { key: "expired", color: "violet" },
  { key: "caller-ran", color: "blue" },
].map((series) => ({ ...series, hideZero: !series.area }));

// A limit is drawn once the pool comes near it, but does not stretch the scale.
const CHARTS = [
  {
    title: "Threads",
    format: count,
    figure: (now) => [count(now.busy), `busy of ${count(now.started)} started`],
    series: [
      { key: "busy", color: "blue", area: true },
      { key: "started", color: "teal" },
      { key: "max", color: "quiet", limit: true },
    ],
  },
  {
    title: "Queue",
    format: count,
    figure: (now) => [count(now.queued), now.capacity === undefined ? "queued, with no bound" : "queued"],
    series: [
      { key: "queued", color: "violet", area: true },
      { key: "capacity", color: "quiet", limit: true },
    ],
  },
  {
    title: "Outcomes",
    format: rate,
    needs: (pool) => pool.outcomes ?? pool.stats.completedTaskCount,
    figure: (now, pool) =>
      pool.outcomes ? [rate(now.succeeded), "succeed a second"] : [rate(now.completed), "complete a second"],
    series: OUTCOMES,
  },
  {
    title: "Wait in the queue",
    format: seconds,
    needs: (pool) => pool.waitTime,
    figure: (now) => [
      seconds(now.wait),
      now.wait === undefined ? "no task has just started" : "mean, of tasks just started",
    ],
    series: [
      { key: "wait", label: "mean", color: "violet", area: true },
      { key: "oldestWaiting", label: "oldest waiting", color: "edge" },
    ],
  },
  {
    title: "Run time",
    format: seconds,
    needs: (pool) => pool.runTime,
    figure: (now) => [seconds(now.run), now.run === undefined ? "no task has just ended" : "mean, of tasks just ended"],
    series: [
      { key: "run", label: "mean", color: "blue", area: true },
      { key: "oldestRunning", label: "oldest running", color: "edge" },
    ],
  },
];

const spans = [...byId("spans").querySelectorAll("input")];
const charts = CHARTS.map(chart);

let shown;
let chosenSpan;

export function showCharts(view) {
  shown = view;
  const { pool, brief, past, history } = view;
  const to = Math.max(epochSeconds(view.now), past.samples.at(-1)?.time ?? 0);
  const span = chosenSpan ?? spanToShow(past.incidents[0], to);
  for (const input of spans) input.checked = Number(input.value) === span;

  const all = withCapacity(points(past.samples, to - span), view);
  const from = Math.max(to - span, Math.min(all[0]?.time ?? to, to - MIN_WINDOW_SECONDS));
  const marks = {
    incidents: past.incidents.map(({ start, end }) => [epochSeconds(start), end ? epochSeconds(end) : to]),
    changes: history.filter(({ source }) => source !== "adaptive").map(({ time }) => epochSeconds(time)),
    restarts: past.starts.slice(1).map(epochSeconds),
  };
  for (const [kind, times] of Object.entries(marks)) {
    byId(`${kind}-key`).hidden = !times.flat().some((time) => time >= from);
  }
  const latest = { ...past.samples.at(-1), ...brief.now };
  charts.forEach((update) => update(pool, latest, { points: all, from, to, marks }));
}

/** Until someone chooses a span, it is the shortest that holds the latest incident. */
function spanToShow(incident, now) {
  const age = incident ? now - epochSeconds(incident.start) : Infinity;
  return spans.map((input) => Number(input.value)).find((span) => span > age) ?? DEFAULT_SPAN_SECONDS;
}

/** Gives each sample a point near each end of the stretch that it covers, and an empty one to time that none covers. */
function points(samples, from) {
  const result = [];
  let covered;
  for (const sample of samples) {
    const start = Math.max(sample.time - sample.seconds, covered ?? from);
    if (sample.time <= start) continue;
    if (start - covered > GAP_SECONDS) result.push({ time: covered });
    const margin = Math.min(1, sample.time - start) / 3;
    result.push({ ...sample, time: start + margin }, { ...sample, time: sample.time - margin });
    covered = sample.time;
  }
  return result;
}

/** The timeline has no capacity, but the history tells what it was at any time since the start. */
function withCapacity(points, { brief, history, startedAt }) {
  const resizes = history.filter(({ changed }) => changed.queueCapacity);
  const capacityAt = (at) =>
    resizes.findLast(({ time }) => epochSeconds(time) > at)?.changed.queueCapacity.from ?? brief.now.capacity;
  return points.map((point) =>
    point.startedAt === startedAt ? { ...point, capacity: capacityAt(point.time) } : point,
  );
}

function chart(spec) {
  const [figure, caption] = [element("b"), element("span")];
  const holder = element("div.plot");
  const legend = element("p.legend");
  const card = element(
    "section.card",
    element("h3", spec.title),
    element("p.figure", figure, " ", caption),
    holder,
    legend,
  );
  byId("charts").insertBefore(card, byId("advice"));

  let drawn = { points: [], series: [] };
  const describe = (index) => {
    const at = drawn.points[index] ?? drawn.latest;
    setChildren(
      legend,
      drawn.series.map((series) => legendEntry(series, spec.format(at[series.key]))),
    );
  };
  const draw = createPlot(holder, spec.series, spec.format === seconds, describe);

  return (pool, latest, { points, ...frame }) => {
    card.hidden = spec.needs !== undefined && spec.needs(pool) === undefined;
    const [main, rest] = spec.figure(latest, pool);
    setText(figure, main);
    setText(caption, rest);
    const series = spec.series.filter(({ key, hideZero }) =>
      points.some((at) => (hideZero ? at[key] > 0 : at[key] >= 0)),
    );
    drawn = { points, series, latest };
    const values = (one) => points.map((point) => (series.includes(one) ? (point[one.key] ?? null) : null));
    draw([points.map((point) => point.time), ...spec.series.map(values)], frame);
  };
}

function legendEntry(series, value) {
  const entry = element("span", `${series.label ?? series.key} ${value}`);
  entry.style.setProperty("--tone", `var(--${series.color})`);
  return entry;
}

byId("spans").addEventListener("click", ({ target }) => {
  if (!spans.includes(target)) return;
  chosenSpan = Number(target.value);
  showCharts(shown);
});
