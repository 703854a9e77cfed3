// In an edit of a stay: each document's type and date, which decide how much it counts.

import { byId, element, fill } from "../shared/dom.js";
import { DOCUMENT_TYPES, readingOrder } from "./stay.js";

/** Shows the documents, and gives a function that gives their sources as they then stand. */
export function editDocuments({ documents, stay }) {
  const rows = documents.map(({ name, type, date }) => {
    const types = Object.entries(DOCUMENT_TYPES).map(([value, title]) => new Option(title, value));
    const day = { type: "date", max: "9999-12-31", autocomplete: "off" };
    const fields = {
      type: element("select", { "aria-label": `Type of ${name}` }, types),
      date: element("input", { ...day, "aria-label": `Date of ${name}` }),
    };
    [fields.type.value, fields.date.value] = [type, date ?? ""];
    const row = element("li", {}, element("span", {}, name), fields.type, fields.date);
    return { fields, row };
  });
  fill(
    byId("stay-documents"),
    readingOrder(documents).map((index) => rows[index].row),
  );
  return () =>
    stay.sources.map(({ name, body }, index) => {
      const changes = Object.entries(rows[index].fields)
        .map(([field, { value }]) => [field, value || null])
        .filter(([field, value]) => value !== documents[index][field]);
      return { name, body: { ...body, ...Object.fromEntries(changes) } };
    });
}
