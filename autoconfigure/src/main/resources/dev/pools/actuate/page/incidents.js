// The selected pool's past trouble: a list, and the latest at the top of the page once it is over.

import { badge, button, byId, element, findKeyed, keyed, reveal, setChildren } from "./dom.js";
import { between, count, plural, seconds, time } from "./format.js";
import { stackView } from "./stacks.js";
import { selectTab } from "./tabs.js";
import { endedRecently, toneOf } from "./trouble.js";

export function showIncidents(incidents, now) {
  const [latest] = incidents;
  setChildren(byId("last-incident"), [endedRecently(latest, now) && notice(latest, now)]);
  setChildren(
    byId("incidents"),
    latest ? incidents.map((incident) => entry(incident, now)) : [element("p.quiet", "No incident since the start.")],
  );
}

const notice = (incident, now) =>
  element(
    "article.notice.info",
    element(
      "h3",
      `${incident.kind} until ${between(incident.end, now)} ago `,
      element("span.quiet", `from ${period(incident, now)}`),
    ),
    facts(incident),
    element(
      "p.actions",
      button("button.link", "See the incident", () => revealIncident(incident.start)),
    ),
  );

const entry = (incident, now) =>
  keyed(
    incident.start,
    element(
      "details.entry",
      element(
        "summary",
        element("b", period(incident, now)),
        incident.kinds.map((kind) => [" ", badge(toneOf(kind), kind)]),
        facts(incident),
      ),
      element("p", incident.message),
      element("p", element("b", "The advice was: "), incident.advice),
      incident.stack.length > 0 && stackView(incident),
    ),
  );

const period = ({ start, end }, now) =>
  end ? `${time(start)}, for ${between(start, end)}` : `${time(start)}, going on for ${between(start, now)}`;

function facts({ cause, task, tenant, peaks, totals }) {
  const work = [task && `, task ${task}`, tenant && `, tenant ${tenant}`];
  const size = [
    peaks.queued > 0 ? `Up to ${plural(peaks.queued, "task")} queued` : "Nothing queued",
    peaks.oldestWaiting > 0 && ` for up to ${seconds(peaks.oldestWaiting)}`,
    totals.lost > 0 && [", ", element("b.loss", `${count(totals.lost)} lost`)],
    totals.failed > 0 && `, ${count(totals.failed)} failed`,
  ];
  return element("p", size, ". Cause: ", element("b", cause), work, ".");
}

function revealIncident(start) {
  selectTab("incidents");
  const details = findKeyed(byId("incidents"), start);
  details.open = true;
  reveal(details.firstChild);
}
