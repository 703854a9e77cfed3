// The safety notices.

import { element } from "../shared/dom.js";
import { COLUMNS } from "./record.js";

const ADVICE = "A clinician should read this record now, and follow your service's risk procedure.";
const CONCERNS = {
  self_harm: "Possible self-harm wording",
  harm_to_others: "Possible wording of harm to others",
  harm_from_others: "Possible wording of abuse or threats",
};

export const concernsIn = (reply) =>
  Object.entries(CONCERNS)
    .filter(([name]) => reply[name].flagged)
    .map(([name, title]) => ({ title, evidence: reply[name].evidence }));

/** A notice stands for as long as its words are in the record, whatever else changes or fails. */
export function standingConcerns(reply, record) {
  const isThere = ({ text }) => Object.values(record).some((column) => column.includes(text));
  return concernsIn(reply)
    .map(({ title, evidence }) => ({ title, evidence: evidence.filter(isThere) }))
    .filter(({ evidence }) => evidence.length > 0);
}

export function safetyNotice({ title, evidence }) {
  const quote = ({ field, text }) =>
    element("li", {}, `${COLUMNS[field]}: `, element("q", {}, text));
  return element(
    "div.concern",
    {},
    element("h2", {}, title),
    element("ul", {}, evidence.map(quote)),
    element("p", {}, ADVICE),
  );
}
