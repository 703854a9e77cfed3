// Reviewed notes as the CSV that `notecoder train coding` reads, safe to open in a spreadsheet.

// The note comes first. A spreadsheet that parts cells at semicolons can honour only the quote
// that opens a row, and would otherwise read each of the note's lines as a cell.
const COLUMNS = ["text", "id", "patient_id", "setting", "diagnoses", "procedures"];
const FORMULA_AT_START = /^(?=[\t\r\n]|\s*[=+\-@＝＋－＠])/;
// Parting at semicolons alone, LibreOffice does that in spite of the quote. Only "=" is live there.
const FORMULA_WITHIN = /([\r\n;\t])(?=[ "]*=)/g;

const asText = (cell) => cell.replace(FORMULA_AT_START, "'").replace(FORMULA_WITHIN, "$1'");
const asId = (cell) => asText(cell.replace(/[;\t]/g, " "));
// Even a lone code ends in a semicolon, or 038.9 and 250.00 would be saved as 38.9 and 250.
// The space after it keeps the closing quote from opening a cell, where semicolons part them.
const asCodes = (entries) => entries.map(({ code }) => `${code}; `).join("");
const line = (cells) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\r\n`;

export const tableRow = (review) =>
  line([
    asText(review.text),
    asId(review.id),
    asId(review.patientId),
    review.reply.setting,
    asCodes(review.accepted("diagnosis")),
    asCodes(review.accepted("procedure")),
  ]);

/** The byte order mark tells Excel that the file is UTF-8. */
export const trainingTable = (reviews) =>
  new Blob(["\ufeff", line(COLUMNS), ...reviews.map(tableRow)], { type: "text/csv" });
