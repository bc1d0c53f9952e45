// The state of the whole application: the header, the tab's title and the banners.

import { connection, needsSignIn, signInLink } from "./connection.js";
import { byId, element, setChildren, setText } from "./dom.js";
import { count, plural, time } from "./format.js";
import { RECOVERED, toneOf, trouble } from "./trouble.js";

/** `overview` is undefined until the first answer. `pools` has the most urgent first. */
export function showHeader(overview, pools) {
  const { problem } = connection;
  if (!overview && !problem && !connection.paused) return;
  const { tone, text, title } = summarize(pools);
  byId("summary").className = `badge ${tone}`;
  setText(byId("summary"), text);
  document.title = `${title}Pools · ${location.host}`;
  document.body.classList.toggle("stale", Boolean(problem));

  const since = overview ? ` since ${time(overview.time)}` : "";
  showBanner("offline", problem && `Not live${since}. ${problem.message} `, needsSignIn() && signInLink());
  const failure = overview?.reloadFailure;
  showBanner(
    "reload-failure",
    failure &&
      `The configuration has failed to reload since ${time(failure.time)}; the last good settings hold. ${failure.message}`,
  );
}

function summarize(pools) {
  if (connection.problem) return { tone: "critical", text: "Not live", title: "Not live · " };
  if (connection.paused) return { tone: "neutral", text: "Paused, not live", title: "Paused · " };
  const all = plural(pools.length, "pool");
  const troubled = count(pools.filter(trouble).length);
  if (pools.some(trouble)) {
    return { tone: toneOf(pools[0].findings[0]), text: `${troubled} of ${all} in trouble`, title: `(${troubled}) ` };
  }
  const recovered = pools.filter((pool) => pool.urgency === RECOVERED).length;
  return recovered > 0
    ? { tone: "info", text: `${count(recovered)} of ${all} had trouble in the last hour`, title: "" }
    : { tone: "good", text: `${all}, none in trouble`, title: "" };
}

function showBanner(id, text, link) {
  byId(id).hidden = !text;
  setChildren(byId(id), [text && element("span", text), link]);
}

setText(byId("host"), location.host);
