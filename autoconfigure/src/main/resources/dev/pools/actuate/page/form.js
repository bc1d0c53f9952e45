// Changes the selected pool. A field follows the pool until it is edited, and only edited fields are sent.

import * as api from "./api.js";
import { canChange } from "./changeable.js";
import { byId, element, reveal, setChildren, setText } from "./dom.js";
import { between, dashed, epochSeconds, plainCount, time, value } from "./format.js";
import { dismissReceipt, hint, isSending, send, showReceipt } from "./receipt.js";

const PROPOSED_TTL = "30m";

const form = byId("change");
const { ttl, reason } = form.elements;
const fields = [...form.querySelectorAll("[name]")];
const settingFields = fields.filter((field) => field !== ttl && field !== reason);

/** For each pool, the text of its edited fields. */
const drafts = new Map();

let shown;

const draft = () => drafts.get(shown.pool.name) ?? {};
const editedSettings = () => settingFields.filter((field) => !field.disabled && field.name in draft());
const textToSend = (field) => (field.inputMode === "numeric" ? plainCount(field.value.trim()) : field.value);

export function showForm(view) {
  shown = view;
  const { pool, writable, now } = view;
  setText(byId("change-title"), `Change ${pool.name}`);
  form.hidden = !writable;
  byId("read-only").hidden = writable;
  const overrides = Object.entries(pool.overrides);
  setChildren(
    byId("overrides"),
    overrides.map(([key, override], index) => overrideLine(key, override, overrides[index + 1]?.[1], now)),
  );
  byId("reset-overrides").hidden = overrides.length === 0;
  for (const field of settingFields) {
    field.disabled = field.parentElement.hidden = !canChange(pool, field.name);
    fill(field, field.name in pool.settings ? value(field.name, pool.settings[field.name]) : "");
  }
  byId("more").hidden = !byId("more").querySelector("[name]:enabled");
  showUndoTime();
  fill(reason, "");
  reason.placeholder = editedOverrides().find((override) => override.reason)?.reason ?? "";
  showReceipt(view, () => {
    drafts.delete(pool.name);
    showForm(view);
  });
  const pending = editedSettings().map((field) => `${dashed(field.name)}: ${textToSend(field)}`);
  setText(byId("pending"), pending.length > 0 ? `To apply: ${pending.join(", ")}` : "");
  for (const button of form.querySelectorAll("button")) button.ariaDisabled = String(isSending(pool.name));
  setText(byId("apply"), isSending(pool.name) ? "Applying…" : "Apply");
}

function fill(field, unedited) {
  const text = draft()[field.name] ?? unedited;
  if (field.value !== text) field.value = text;
  field.classList.toggle("edited", field.name in draft());
}

const overrideLine = (key, { value: setting, configured, expiresAt, reason }, next, now) =>
  element(
    "li",
    element("b", `${dashed(key)}: ${value(key, setting)}`),
    expiresAt ? ` until ${time(expiresAt)} (${between(now, expiresAt)} more)` : " until a restart",
    `, then ${configured === undefined ? "unset" : value(key, configured)}`,
    reason !== next?.reason && reason && element("p.quiet", reason),
  );

const editedOverrides = () => editedSettings().flatMap((field) => shown.pool.overrides[field.name] ?? []);

/** Returns the undo time that the change gets if none is chosen: that of what it replaces, or else the pool's next. */
function keptExpiry() {
  const replaced = editedOverrides();
  return (replaced.length > 0 ? replaced : Object.values(shown.pool.overrides))
    .flatMap((override) => override.expiresAt ?? [])
    .sort((a, b) => epochSeconds(a) - epochSeconds(b))[0];
}

function showUndoTime() {
  const expiry = keptExpiry();
  const keep = byId("keep-ttl");
  keep.hidden = keep.disabled = !expiry;
  setText(keep, expiry ? `as set: ${time(expiry)}` : "");
  fill(ttl, expiry ? "" : "off");
}

function ttlToSend() {
  // The endpoint keeps the undo time of what is replaced, but gives none to a first override.
  if (ttl.value || editedOverrides().length > 0) return ttl.value;
  return `${Math.max(1, Date.parse(keptExpiry()) - (Date.now() + shown.clockOffset))}ms`;
}

/** Fills in a change, with an undo time, for the operator to confirm. */
export function propose(settings, why) {
  const texts = Object.entries(settings).map(([key, setting]) => [key, value(key, setting)]);
  drafts.set(shown.pool.name, { ...Object.fromEntries(texts), ttl: PROPOSED_TTL, reason: why });
  dismissReceipt(shown.pool.name);
  showForm(shown);
  reveal(ttl);
}

async function submit(request, sent) {
  const { name } = shown.pool;
  if (isSending(name)) return;
  const submitted = drafts.get(name);
  const answer = send(shown, request, sent);
  showResult(shown);
  const reply = await answer;
  // What was typed while the request was under way stays.
  if (reply && drafts.get(name) === submitted) drafts.delete(name);
  if (name === shown.pool.name) showResult({ ...shown, pool: reply ?? shown.pool });
}

function showResult(view) {
  showForm(view);
  byId("result").scrollIntoView({ block: "nearest" });
}

function edit({ target: field }) {
  const edited = { ...draft(), [field.name]: field.value };
  const isOptional = !(field.name in shown.pool.settings);
  if (isOptional && field.value === "") delete edited[field.name];
  drafts.set(shown.pool.name, edited);
  showForm(shown);
}

form.addEventListener("input", edit);
// A select may announce a choice in this way alone. A text field does so on losing the focus, even after it was applied.
form.addEventListener("change", (event) => event.target.matches("select") && edit(event));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { name, overrides } = shown.pool;
  const edited = editedSettings();
  const overridden = Object.keys(overrides).length > 0;
  if (edited.length === 0 && !(overridden && draft().ttl)) {
    hint(name, overridden ? "Edit a setting or the undo time first." : "Edit a setting first.");
    showResult(shown);
    return;
  }
  const settings = Object.fromEntries(edited.map((field) => [field.name, textToSend(field)]));
  const sent = { settings, reason: reason.value.trim() };
  submit(() => api.change(name, { ...settings, ttl: ttlToSend(), reason: sent.reason }), sent);
});

byId("reset-overrides").addEventListener("click", () => {
  const { name } = shown.pool;
  // The button is about to disappear, and the focus would go with it.
  byId("apply").focus();
  submit(() => api.reset(name), { settings: {}, reason: "reset" });
});
