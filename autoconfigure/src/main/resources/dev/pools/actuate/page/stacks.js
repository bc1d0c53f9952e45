// A stack, be it a worker's, an incident's or an exception's. The application's own frames come first.

import { element } from "./dom.js";
import { plural } from "./format.js";

const FRAME = /^(.*\.)?([^.]+\.[^.]+)\((.*)\)$/;

export function stackView({ stack, applicationFrames, omittedFrames = 0 }) {
  const isOwn = (index) => applicationFrames.includes(index);
  const frames = (indexes, withPackage) =>
    element(
      "ol.frames",
      indexes.map((index) => frame(stack[index], isOwn(index), withPackage)),
    );
  return element(
    "div.stack",
    applicationFrames.length > 0
      ? frames(applicationFrames, false)
      : element("p.quiet", "No frame is the application's."),
    stack.length > 0 && !isOwn(0) && [element("p.quiet", "At the top of the stack:"), frames([0], false)],
    element(
      "details",
      element("summary", `The stack in order, ${plural(stack.length, "frame")}`),
      frames([...stack.keys()], true),
      omittedFrames > 0 && element("p.quiet", `… and ${plural(omittedFrames, "more frame")}`),
    ),
  );
}

function frame(text, isOwn, withPackage) {
  const [, packageName, method = text, place] = FRAME.exec(text) ?? [];
  return element(
    isOwn ? "li.own" : "li",
    element("span", withPackage && element("span.quiet", packageName), method),
    " ",
    element("span.place", place),
  );
}
