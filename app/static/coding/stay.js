// A stay's documents, as a person knows them: by file name, type and date.

import { spelledOut } from "../shared/wording.js";

export const DOCUMENT_TYPES = {
  emergency: "Emergency",
  history_and_physical: "History and physical",
  progress: "Progress note",
  consult: "Consultation",
  operative: "Operative report",
  discharge_summary: "Discharge summary",
  imaging: "Imaging",
  pathology: "Pathology",
  other: "Other",
};

/** As in "Progress note, 2026-03-02". Its file's name says more than "Other" does. */
export function captionOf({ type, date, name }) {
  const title = type === "other" ? name : (DOCUMENT_TYPES[type] ?? spelledOut(type));
  return date ? `${title}, ${date}` : title;
}

/** Their indexes by date. An undated one is first if it is of the arrival, and otherwise last. */
export function readingOrder(documents) {
  const day = ({ type, date }) => {
    if (type === "discharge_summary") return "z";
    return date ?? (["emergency", "history_and_physical"].includes(type) ? "0" : "y");
  };
  return [...documents.keys()].sort((a, b) => day(documents[a]).localeCompare(day(documents[b])));
}

/** The service knows a document only by its index: "Document 0 is…" or "documents.0: …". */
export const withDocumentsNamed = (message, names) =>
  message.replace(/\b[Dd]ocuments?[. ](\d+)(?: and (\d+))?(?:\.\w+)?/g, (whole, one, other) =>
    names[one] ? [names[one], names[other]].filter(Boolean).join(" and ") : whole,
  );
