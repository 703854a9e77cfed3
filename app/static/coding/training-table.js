// Reviewed notes as the CSV that `notecoder train coding` reads, safe to open in a spreadsheet.

import { readingOrder } from "./stay.js";

// The note comes first. A spreadsheet that parts cells at semicolons can honour only the quote
// that opens a row, and would otherwise read each of the note's lines as a cell.
const COLUMNS = [
  ...["text", "id", "patient_id", "setting", "diagnoses", "procedures"],
  ...["code_system", "date", "admitted", "poa", "discharge_status", "documents"],
];
const FORMULA_AT_START = /^(?=[\t\r\n]|\s*[=+\-@＝＋－＠])/;
// Parting at semicolons alone, LibreOffice does that in spite of the quote. Only "=" is live there.
const FORMULA_WITHIN = /([\r\n;\t])(?=[ "]*=)/g;

const asText = (cell) => cell.replace(FORMULA_AT_START, "'").replace(FORMULA_WITHIN, "$1'");
const asId = (cell) => asText(cell.replace(/[;\t]/g, " "));
// Even a lone code ends in a semicolon, or 038.9 and 250.00 would be saved as 38.9 and 250.
// The space after it keeps the closing quote from opening a cell, where semicolons part them.
const asCodes = (entries) => entries.map(({ code }) => `${code}; `).join("");
const line = (cells) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\r\n`;

/** A stay is one row, since its codes are those of all its documents together. */
const partsOf = ({ documents }) =>
  readingOrder(documents)
    .map((index) => documents[index])
    .filter(({ used }) => used !== false);

export const textOf = (note) =>
  partsOf(note)
    .map(({ text }) => text)
    .join("\n\n");

/** In the order of the diagnoses. One that was never set is blank. */
const indicators = (review) =>
  review
    .accepted("diagnosis")
    .map(({ code }) => review.poa(code) ?? "")
    .join("; ");

export const tableRow = (review) =>
  line([
    asText(textOf(review)),
    asId(review.id),
    asId(review.patientId),
    review.reply.setting,
    asCodes(review.accepted("diagnosis")),
    asCodes(review.accepted("procedure")),
    review.reply.code_system,
    review.reply.date,
    review.reply.admitted ?? "",
    review.hasPoa ? indicators(review) : "",
    review.hasPoa ? `${review.dischargeStatus}` : "",
    `${partsOf(review).length}`,
  ]);

/** The byte order mark tells Excel that the file is UTF-8. */
export const trainingTable = (reviews) =>
  new Blob(["\ufeff", line(COLUMNS), ...reviews.map(tableRow)], { type: "text/csv" });
