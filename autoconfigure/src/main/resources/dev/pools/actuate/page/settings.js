// The selected pool's settings, and the history of their changes.

import { badge, byId, element, setChildren, table } from "./dom.js";
import { changes, dashed, time, value, withLocalTimes } from "./format.js";

export function showHistory(history) {
  const none = element("p.quiet", "No changes since the application started.");
  setChildren(byId("history"), [
    history.length === 0 ? none : table(["When", "Change", "By"], history.map(historyRow)),
  ]);
}

function historyRow({ time: when, changed, notes, reason, principal, source }) {
  // An adaptive pool's decision, or a new undo time, changes no value, and its note says what happened.
  const [lead = "No value changed", ...rest] = [changes(changed), ...notes.map(withLocalTimes)].filter(Boolean);
  return [
    time(when),
    [element("p", lead), ...[reason, ...rest].map((text) => text && element("p.quiet", text))],
    [principal && element("p", principal), badge("neutral", source)],
  ];
}

export function showSettings({ settings, configured, overrides, awaitingRestart }) {
  const remark = (key) => {
    if (awaitingRestart.includes(key)) return badge("warning", "awaits a restart");
    const override = overrides[key];
    return override && badge("info", override.expiresAt ? `until ${time(override.expiresAt)}` : "overridden");
  };
  const row = (key) => {
    const [inForce, asConfigured] = [value(key, settings[key]), value(key, configured[key])];
    return [dashed(key), [inForce, " ", remark(key)], asConfigured !== inForce && asConfigured];
  };
  const keys = Object.keys({ ...settings, ...configured });
  setChildren(byId("settings"), [table(["Setting", "In force", "Configured as"], keys.map(row))]);
}
