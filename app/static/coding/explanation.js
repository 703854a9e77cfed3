// Why a code was suggested or set aside, and what it is in the other code system.

import { element, fill } from "../shared/dom.js";
import { spelledOut } from "../shared/wording.js";
import { leaders } from "./principal.js";
import { captionOf } from "./stay.js";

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

export function explanation(entry, review, { reveal, swap, lead }) {
  const fact = (name, ...value) => [element("dt", {}, name), element("dd", {}, ...value)];
  const { code, evidence } = entry;
  const { sequence, code_system } = review.reply;
  const rivals = code === sequence.principal ? leaders(review, code, lead) : [];
  const [other, title] =
    code_system === "icd9cm" ? ["icd10cm", "ICD-10-CM"] : ["icd9cm", "ICD-9-CM"];
  const none = "No words of the note are linked to this code.";
  return element(
    "div.explanation",
    {},
    element(
      "dl",
      {},
      entry.reason && fact("Set aside", reasonFor(entry)[1]),
      fact("Evidence", evidence.length ? quotes(evidence, review, reveal) : none),
      entry.rule && fact("Rule", entry.rule),
      code === sequence.principal && sequence.reason && fact("Principal", sequence.reason),
      rivals.length > 0 && fact("Or else", element("div.actions", {}, rivals)),
      entry.kind === "diagnosis" && fact(title, equivalents(review.book.describe(code), other)),
    ),
    element("button.small", { onclick: () => swap(code), "aria-keyshortcuts": "S" }, "Swap"),
  );
}

/** Buttons that lead to the words. In a stay they name the document in place of the section. */
export function quotes(evidence, { stay, documents }, reveal) {
  return evidence.map((span) => {
    const names = [!stay && span.section, span.assertion];
    const context = names.filter((n) => n && n !== "none" && n !== "present").map(spelledOut);
    if (stay) context.unshift(captionOf(documents[span.document]));
    return element(
      "button.bare.quote",
      { onclick: () => reveal(span) },
      element("q", {}, span.text),
      " ",
      element("span.quiet", {}, context.join(", ")),
    );
  });
}

function equivalents(described, system) {
  const shown = element("div", {}, element("span.quiet", {}, "Looking up…"));
  described.then(
    (detail) => fill(shown, detail[system] ? alternatives(detail[system]) : "No equivalent."),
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
