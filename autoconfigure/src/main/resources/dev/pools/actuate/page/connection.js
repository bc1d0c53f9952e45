// Asks the application again and again, and knows whether what the page shows is live.

import { Denied } from "./api.js";
import { byId, element, setText } from "./dom.js";

const POLL_MILLIS = 1000;
const HIDDEN_POLL_MILLIS = 5000;
const LATE_MILLIS = 3000;
// An application that answers slowly is asked less often: the page must not add to its trouble.
const IDLE_PER_BUSY = 4;
const LONGEST_IDLE_MILLIS = 3000;

/** `problem` is the error that keeps the page from being live, if any. */
export const connection = { paused: false, problem: undefined };

let onChange;
let wake;

/** Calls `refresh` for ever, and `changed` whenever `connection` may have changed. */
export async function poll(refresh, changed) {
  onChange = changed;
  for (;;) {
    const started = performance.now();
    // The user may be signing in, in another tab. WebFlux would answer the old session's cookie by deleting the new one.
    const signingIn = needsSignIn() && document.hidden;
    if (!connection.paused && !signingIn) await attempt(refresh);
    const busy = performance.now() - started;
    const period = document.hidden ? HIDDEN_POLL_MILLIS : POLL_MILLIS;
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, Math.max(period - busy, Math.min(busy * IDLE_PER_BUSY, LONGEST_IDLE_MILLIS)));
    });
  }
}

/** A late answer is reported, but still awaited: it comes the moment that the application runs again. */
async function attempt(update) {
  const late = setTimeout(() => report(new Error("The application does not answer.")), LATE_MILLIS);
  try {
    await update();
    report(undefined);
  } catch (error) {
    report(error);
  } finally {
    clearTimeout(late);
  }
}

export function report(problem) {
  connection.problem = problem;
  onChange();
}

export const needsSignIn = () => connection.problem instanceof Denied;

/** The sign-in opens in another tab, so that this one keeps its half-filled forms. */
export const signInLink = () =>
  Object.assign(element("a", "Sign in again in a new tab"), { href: location.pathname, target: "_blank" });

byId("pause").addEventListener("click", ({ target }) => {
  connection.paused = !connection.paused;
  setText(target, connection.paused ? "Resume" : "Pause");
  target.classList.toggle("primary", connection.paused);
  onChange();
  wake?.();
});
document.addEventListener("visibilitychange", () => wake?.());
