const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

const UNKNOWN = "–";
const DURATIONS = ["keepAlive", "blockTimeout", "stuckAfter"];
const DURATIONS_OR_OFF = ["queueTimeout", "runTimeout", "deadline"];
const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
  ["ms", 1e-3],
  ["us", 1e-6],
  ["ns", 1e-9],
];

export const count = (n) => (n == null ? UNKNOWN : whole.format(n));
export const compact = (n) => (n == null ? UNKNOWN : short.format(n));
export const rate = (n) => (n >= 10 ? compact(Math.round(n)) : compact(n && Math.round(n * 10) / 10));
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const dashed = (key) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export function seconds(s) {
  if (s == null) return UNKNOWN;
  if (s === 0) return "0";
  if (s < 1e-3) return `${count(s * 1e6)} µs`;
  if (s < 1) return `${compact(s * 1e3)} ms`;
  if (s < 120) return `${compact(s)} s`;
  return s < 7200 ? `${compact(s / 60)} min` : `${compact(s / 3600)} h`;
}

export const timeOfDay = (instant) => clock.format(instant);

export function time(instant) {
  const date = new Date(instant);
  return (date.toDateString() === new Date().toDateString() ? clock : calendar).format(date);
}

/** Returns an instant as the charts count time. */
export const epochSeconds = (instant) => Date.parse(instant) / 1000;

/** Writes the time between two instants roughly, so that the text seldom changes. */
export function between(from, to) {
  const s = Math.max(0, epochSeconds(to) - epochSeconds(from));
  if (s < 100) return `${Math.round(s)} s`;
  return s < 6000 ? `${Math.round(s / 60)} min` : `${count(s / 3600)} h`;
}

/** Puts the instants in one of the endpoint's notes on the reader's clock. */
export const withLocalTimes = (note) => note.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, time);

/** Writes a setting's value as in a configuration file: PT1M30S becomes 90s. */
export function value(key, setting) {
  if (setting == null) return UNKNOWN;
  if (setting === "") return "none";
  if (DURATIONS_OR_OFF.includes(key)) return setting === "PT0S" ? "off" : duration(setting);
  return DURATIONS.includes(key) ? duration(setting) : String(setting);
}

function duration(iso) {
  const [, h = 0, m = 0, s = 0] = /^PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(iso) ?? [];
  const total = h * 3600 + m * 60 + Number(s);
  if (total === 0) return "0s";
  const isWhole = (n) => n >= 1 && Math.abs(n - Math.round(n)) < 1e-9;
  const [unit, size] = UNITS.find(([, size]) => isWhole(total / size)) ?? UNITS.at(-1);
  return Math.round(total / size) + unit;
}

export const changes = (changed) =>
  Object.entries(changed)
    .map(([key, { from, to }]) => `${dashed(key)} ${value(key, from)} → ${value(key, to)}`)
    .join(", ");

/** Reads back a count as this page writes it, such as 5K or 5,000. Other text is left for the endpoint to judge. */
export function plainCount(text) {
  if (/^[1-9]\d{0,2}(,\d{3})+$/.test(text)) return text.replaceAll(",", "");
  const [, digits, unit] = /^(\d+(?:\.\d+)?)([kKM])$/.exec(text) ?? [];
  return unit ? String(Number(`${digits}e${unit === "M" ? 6 : 3}`)) : text;
}
