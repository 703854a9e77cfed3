// What the check found, with a button for each code that would mend it.

import { element } from "../shared/dom.js";
import { spelledOut } from "../shared/wording.js";
import { quotes } from "./explanation.js";

const MOST_REMEDIES = 4;
const MOST_QUOTES = 2;

/** `code` is the final code that it stands beside, if any. */
export function findingNotice(finding, code, review, { acceptCode, reveal, search }) {
  const { kind, severity, codes, message, suggested, evidence } = finding;
  // The title stands just above.
  const words = code ? message.replace(`${code} (${review.entry(code).title})`, code) : message;
  const isLack = !code || kind === "missing_code";
  const remedy = (other) =>
    element(
      "button.small",
      { onclick: () => acceptCode(other, isLack ? null : code) },
      `${isLack ? "Add" : "Swap for"} ${other}`,
    );
  const remedies = (kind === "missed" ? codes : suggested).slice(0, MOST_REMEDIES).map(remedy);
  if (kind === "missing_code" && remedies.length === 0) {
    remedies.push(element("button.small", { onclick: search }, "Find it"));
  }
  return element(
    `div.finding.${severity === "error" ? "error" : "warning"}`,
    {},
    element("p", {}, element("strong", {}, `${spelledOut(severity)}: `), words),
    quotes(evidence.slice(0, MOST_QUOTES), review, reveal),
    remedies.length > 0 && element("div.actions", {}, remedies),
  );
}
