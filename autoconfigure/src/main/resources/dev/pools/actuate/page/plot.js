// Draws one chart with uPlot.

import { compact, seconds, timeOfDay } from "./format.js";

const HEIGHT = 112;
const TIME_STEPS = [15, 20, 30, 60, 120, 180, 300, 600, 900, 1200, 1800];
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));

const style = getComputedStyle(document.documentElement);
const color = (name) => style.getPropertyValue(`--${name}`).trim();

/**
 * Returns a function that draws uPlot's columns in a frame of `from`, `to` and `marks`. `onCursor` gets the index of the
 * point under the pointer, if any.
 */
export function createPlot(holder, series, isTime, onCursor) {
  let frame = { from: 0, to: 1, marks: { incidents: [], changes: [], restarts: [] } };
  const axis = { stroke: () => color("quiet"), font: "11px system-ui, sans-serif", ticks: { show: false }, gap: 4 };
  const options = {
    width: 0,
    height: HEIGHT,
    padding: [8, 6, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false }, sync: { key: "pool" } },
    scales: {
      x: { range: () => [frame.from, frame.to] },
      y: { range: (_, __, highest) => [0, Math.max(highest * 1.15, isTime ? 1e-3 : 2)] },
    },
    axes: [
      { ...axis, size: 20, space: 64, incrs: TIME_STEPS, grid: { show: false }, values: timeLabels },
      {
        ...axis,
        size: isTime ? 52 : 36,
        space: 24,
        grid: { stroke: () => color("line"), width: 1 },
        values: (_, ticks) => ticks.map(isTime ? seconds : compact),
        ...(!isTime && { incrs: WHOLE_STEPS }),
      },
    ],
    series: [{}, ...series.map(line)],
    hooks: { draw: [(plot) => mark(plot, frame)], setCursor: [(plot) => onCursor(plot.cursor.idx)] },
  };
  const plot = new uPlot(options, [], holder);
  new ResizeObserver(() => plot.setSize({ width: holder.clientWidth, height: HEIGHT })).observe(holder);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());

  return (columns, next) => {
    frame = next;
    plot.setData(columns);
    onCursor(plot.cursor.idx);
  };
}

// A label too near the right edge would be cut off.
function timeLabels(plot, ticks) {
  const { min, max } = plot.scales.x;
  return ticks.map((tick) => (max - tick < (max - min) * 0.1 ? "" : timeOfDay(tick * 1000)));
}

function line(series) {
  return {
    stroke: () => color(series.color),
    width: series.area || series.hideZero ? 2 : 1,
    points: { show: false },
    auto: !series.limit,
    ...(series.area && { fill: () => `${color(series.color)}22` }),
    ...(series.limit && { dash: [4, 4] }),
  };
}

function mark(plot, { from, marks }) {
  const { ctx, bbox } = plot;
  const x = (at) => Math.round(plot.valToPos(Math.max(at, from), "x", true));
  const band = (start, end, fill, least) => {
    ctx.fillStyle = fill;
    if (end >= from)
      ctx.fillRect(x(start), bbox.top, Math.max(x(end) - x(start), least * devicePixelRatio), bbox.height);
  };
  ctx.save();
  ctx.globalCompositeOperation = "destination-over";
  for (const at of marks.restarts) band(at, at, color("red"), 2);
  for (const at of marks.changes) band(at, at, color("edge"), 1);
  for (const [start, end] of marks.incidents) band(start, end, color("incident"), 2);
  ctx.restore();
}
