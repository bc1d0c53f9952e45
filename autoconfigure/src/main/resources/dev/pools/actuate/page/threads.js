// The selected pool's workers, grouped by what they do. Taking a stack pauses its thread, so no timer does this.

import * as api from "./api.js";
import { badge, byId, element, reveal, setText } from "./dom.js";
import { count, plural, seconds, time } from "./format.js";
import { stackView } from "./stacks.js";
import { isOpen, onOpen, selectTab } from "./tabs.js";

const MOST_NAMES = 8;

const summary = byId("threads-summary");

let pool;
let wanted = {};

export function showThreads(current) {
  const isOther = current.name !== pool?.name;
  pool = current;
  if (isOther && isOpen("threads")) takeStacks();
}

/** Opens the stack of a worker that runs this task name, or works for this tenant. Either may be undefined. */
export async function revealThreads(task, tenant) {
  wanted = { task, tenant };
  await selectTab("threads");
  wanted = {};
  reveal(byId("stacks").querySelector("[open] > summary") ?? byId("threads"));
}

async function takeStacks() {
  const { name, origin } = pool;
  byId("stacks").replaceChildren();
  byId("take-stacks").hidden = origin === "adopted";
  if (origin === "adopted") {
    setText(summary, "An adopted pool does not tell which threads are its own. /actuator/threaddump lists them all.");
    return;
  }
  setText(summary, "Taking stacks…");
  try {
    const { total, omitted, threads } = await api.threads(name);
    if (name !== pool.name) return;
    const taken = `${plural(total, "worker")} at ${time(Date.now())}`;
    const longest = omitted ? `; these ${count(threads.length)} have run longest` : "";
    setText(summary, total ? taken + longest : "The pool has no threads now. They start when tasks arrive.");
    const groups = groupByStack(threads);
    const opened = groups.find((group) => group.some(isWanted)) ?? groups.find(([thread]) => isBusy(thread));
    byId("stacks").replaceChildren(...groups.map((group) => groupView(group, group === opened)));
  } catch (error) {
    if (name === pool.name) setText(summary, error.message);
  }
}

const isBusy = (thread) => "runningSeconds" in thread;

const isWanted = (thread) =>
  isBusy(thread) && ["task", "tenant"].every((key) => wanted[key] === undefined || wanted[key] === thread[key]);

function groupByStack(threads) {
  const groups = new Map();
  for (const thread of threads) {
    const key = JSON.stringify([thread.state, isBusy(thread), thread.task, thread.stack]);
    groups.set(key, [...(groups.get(key) ?? []), thread]);
  }
  return [...groups.values()];
}

function groupView(threads, open) {
  const [first] = threads;
  const tenants = [...new Set(threads.flatMap((thread) => thread.tenant ?? []))];
  const view = element(
    "details.entry",
    element(
      "summary",
      element("b", plural(threads.length, "thread")),
      isBusy(first) ? ` on ${first.task ?? "a task"} for up to ${seconds(first.runningSeconds)} ` : " idle ",
      badge("neutral", first.state),
    ),
    stackView(first),
    element("p.quiet", some(threads.map((thread) => thread.name)), tenants.length > 0 && `, for ${some(tenants)}`),
  );
  view.open = open;
  return view;
}

const some = (names) =>
  names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "");

onOpen("threads", takeStacks);
byId("take-stacks").addEventListener("click", takeStacks);
