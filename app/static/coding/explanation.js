// Why a code was suggested or set aside, and what it is in ICD-10-CM.

import { element, fill } from "../shared/dom.js";
import { spelledOut } from "../shared/wording.js";
import { describe } from "./requests.js";

const EQUIVALENTS_SHOWN = 6;
const REASONS = {
  negated: ["Negated", "The note denies it or rules it out."],
  family: ["A relative's", "It is said of a relative, not of the patient."],
  hypothetical: ["Hypothetical", "It is named only as something that might happen."],
  planned: ["Planned", "It has not been done yet."],
  uncertain: ["Uncertain", "An uncertain diagnosis is not coded in this setting."],
  outpatient_procedure: ["Outpatient", "Volume 3 procedures are coded only for inpatients."],
  sex: ["Patient's sex", "The code does not apply to the patient's sex."],
  age: ["Patient's age", "The code does not apply at the patient's age."],
  historical: ["In the past", "It belongs to the past, not to this encounter."],
  combined: ["Combined", "Another code covers it."],
  other_record: ["Other record", "It belongs on another record: the mother's or the baby's."],
};

/** Its label and its sentence. A later release of the service may add reasons. */
export const reasonFor = ({ reason }) =>
  REASONS[reason] ?? [spelledOut(reason), spelledOut(reason)];

/** The flag on an accepted code that an edit has undermined. */
export function doubtTag({ setAside, loss }) {
  const words = setAside ? `Now set aside: ${reasonFor(setAside)[0].toLowerCase()}` : loss;
  return element("span.tag.doubt", {}, words);
}

export function explanation(entry, { reveal, swap }) {
  const fact = (name, ...value) => [element("dt", {}, name), element("dd", {}, ...value)];
  const quotes = entry.evidence.map((span) => quote(span, reveal));
  return element(
    "div.explanation",
    {},
    element(
      "dl",
      {},
      entry.reason && fact("Set aside", reasonFor(entry)[1]),
      fact("Evidence", quotes.length ? quotes : "No words of the note are linked to this code."),
      entry.rule && fact("Rule", entry.rule),
      entry.kind === "diagnosis" && fact("ICD-10-CM", equivalents(entry.code)),
    ),
    element("button.small", { onclick: swap, "aria-keyshortcuts": "S" }, "Swap"),
  );
}

function quote(span, reveal) {
  const context = [span.section, span.assertion].filter((n) => n !== "none" && n !== "present");
  return element(
    "button.bare.quote",
    { onclick: () => reveal(span) },
    element("q", {}, span.text),
    " ",
    element("span.quiet", {}, context.map(spelledOut).join(", ")),
  );
}

function equivalents(code) {
  const shown = element("div", {}, element("span.quiet", {}, "Looking up…"));
  describe(code).then(
    ({ icd10cm }) => fill(shown, icd10cm ? alternatives(icd10cm) : "No equivalent."),
    (error) => fill(shown, `Not loaded. ${error.message}`),
  );
  return shown;
}

function alternatives({ approximate, alternatives }) {
  const choices = alternatives.map((together) => together.join(" with "));
  const rest = choices.splice(EQUIVALENTS_SHOWN);
  return [
    choices.join(", or "),
    approximate && element("span.quiet", {}, " (approximate)"),
    rest.length > 0 &&
      element("details", {}, element("summary", {}, `${rest.length} more`), rest.join(", ")),
  ];
}
