// What became of the last change to each pool, for as long as that is true.

import { Denied, OutcomeUnknown } from "./api.js";
import { signInLink } from "./connection.js";
import { byId, element, setChildren } from "./dom.js";
import { changes, epochSeconds, value, withLocalTimes } from "./format.js";

/**
 * For each pool: `content`, which makes the receipt; `sending`; `overrides`, those that a success left; and
 * `unanswered`, the request to look for in the history.
 */
const receipts = new Map();

const notice = (tone, title, ...content) => element(`div.notice.${tone}`, element("h3", title), ...content);
const paragraph = (text) => element("p", text);

export const isSending = (name) => receipts.get(name)?.sending === true;

export function dismissReceipt(name) {
  if (!isSending(name)) receipts.delete(name);
}

export function hint(name, text) {
  if (!isSending(name)) receipts.set(name, { content: () => element("p.quiet", text) });
}

/** Makes a request, and returns its reply if it succeeds. `sent` has its `settings` and `reason`. */
export async function send(view, request, sent) {
  const { name } = view.pool;
  receipts.set(name, { sending: true, content: () => element("p.quiet", "Waiting for the application…") });
  try {
    const reply = await request();
    receipts.set(name, success(reply, reply.overrides));
    return reply;
  } catch (error) {
    receipts.set(name, error instanceof OutcomeUnknown ? unknown(error, view, sent) : failure(name, error));
    return undefined;
  }
}

function success({ changed, notes, properties = {} }, overrides) {
  const camelCase = (property) => property.replace(/.*\./, "").replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const lines = Object.entries(properties).map(([key, setting]) => `${key}=${value(camelCase(key), setting)}`);
  return {
    overrides: JSON.stringify(overrides),
    content: () =>
      notice(
        "good",
        changes(changed) || "Applied",
        notes.map(withLocalTimes).map(paragraph),
        lines.length > 0 && element("pre", lines.join("\n")),
      ),
  };
}

const failure = (name, error) => ({
  content: () =>
    notice("critical", `Could not change ${name}`, paragraph(error.message), error instanceof Denied && signInLink()),
});

const unknown = (error, { history }, sent) => ({
  unanswered: {
    ...sent,
    after: Math.max(0, ...history.map(({ time }) => epochSeconds(time))),
    failedAt: performance.now(),
  },
  content: () =>
    notice("warning", "Outcome unknown", paragraph(`${error.message} The change may have arrived. Checking…`)),
});

/** Calls `onArrival` instead when the history shows that an unanswered change was made. */
export function showReceipt({ pool, history, readAt }, onArrival) {
  const receipt = receipts.get(pool.name);
  if (receipt?.unanswered && readAt > receipt.unanswered.failedAt) {
    const entry = history.find((entry) => records(entry, receipt.unanswered));
    if (entry) {
      const notes = ["The reply was lost, but the pool's history shows the change.", ...entry.notes];
      receipts.set(pool.name, success({ ...entry, notes }, pool.overrides));
      return onArrival();
    }
    // The request may yet arrive, so the search goes on.
    receipt.content = () =>
      notice("critical", "Not applied", paragraph("No reply came, and the pool's history does not show the change."));
  }
  if (receipt?.overrides && receipt.overrides !== JSON.stringify(pool.overrides)) receipts.delete(pool.name);
  setChildren(byId("result"), [receipts.get(pool.name)?.content()]);
}

function records({ source, time, reason = "", changed }, { after, settings, reason: sentReason }) {
  const keys = Object.keys(settings);
  const agrees = (key) =>
    key in changed && (typeof changed[key].to !== "number" || changed[key].to === Number(settings[key]));
  const fits = keys.length === 0 || Object.keys(changed).length === 0 || keys.some(agrees);
  return source === "endpoint" && epochSeconds(time) > after && reason === sentReason && fits;
}
