// What is wrong with the selected pool, with ways to the work at fault and to the cure.

import { button, byId, element, keyed, setChildren, setText } from "./dom.js";
import { canChange } from "./changeable.js";
import { propose } from "./form.js";
import { dashed, plural, time, value } from "./format.js";
import { revealThreads } from "./threads.js";
import { toneOf } from "./trouble.js";
import { revealWork } from "./work.js";

const TOO_FEW_THREADS = ["too-small", "too-small-or-slow"];

export function showFindings(pool, writable) {
  const cards = pool.findings.map((finding) => {
    // Findings with one cause may have one advice and one cure, which are shown once.
    const isFirstWith = (...keys) =>
      pool.findings.find((other) =>
        keys.every((key) => JSON.stringify(other[key]) === JSON.stringify(finding[key])),
      ) === finding;
    const card = element(
      `article.notice.${toneOf(finding.kind)}`,
      element("h3", `${finding.kind} `, element("span.quiet", `since ${time(finding.since)}`)),
      element("p", finding.message),
      isFirstWith("advice") && element("p", element("b", "What helps: "), finding.advice),
      isFirstWith("cause", "cure", "task", "tenant") &&
        element("p.actions", writable && cureButton(finding), pool.origin !== "adopted" && links(finding)),
    );
    return keyed(finding.kind, card);
  });
  setChildren(byId("findings"), cards);
  showSizeAdvice(pool, writable);
}

function cureButton({ kind, cause, cure }) {
  if (!cure) return undefined;
  const settings = Object.entries(cure).map(([key, setting]) => `${dashed(key)}: ${value(key, setting)}`);
  const fillIn = () => propose(cure, `${kind}: ${cause}`);
  return keyed("cure", button("button.cure", `Set ${settings.join(", ")}…`, fillIn));
}

function links({ cause, task, tenant }) {
  const link = (key, text, onclick) => keyed(key, button("button.link", text, onclick));
  return [
    task && link("task", `Task ${task}`, () => revealWork("by-name", task)),
    tenant && link("tenant", `Tenant ${tenant}`, () => revealWork("by-tenant", tenant)),
    cause === "failing-task"
      ? link("stack", "Where it fails", () => revealWork("failures", task))
      : link("stack", "Stacks", () => revealThreads(task, tenant)),
  ];
}

function showSizeAdvice(pool, writable) {
  const { sizeAdvice: advice, settings, findings } = pool;
  byId("advice").hidden = !advice;
  if (!advice) return;
  const withheld = findings.length > 0 && !findings.some(({ cause }) => TOO_FEW_THREADS.includes(cause));
  const size = withheld ? undefined : advice.recommendedSize;
  setText(byId("advice-size"), size ? plural(size, "thread") : "None for now");
  setText(
    byId("advice-reasoning"),
    withheld ? "Nothing shows that the pool is too small for its load. The finding says what helps." : advice.reasoning,
  );
  const use = byId("use-advice");
  use.hidden = !writable || !size || size === settings.coreSize || settings.adaptive || !canChange(pool, "coreSize");
  const maxToo = settings.maxSize < size || settings.type === "fixed";
  use.onclick = () => propose({ coreSize: size, ...(maxToo && { maxSize: size }) }, "size advice");
}
