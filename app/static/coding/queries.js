// The questions for the clinician, each ready to paste into a message.

import { byId, element, fill } from "../shared/dom.js";
import { copyText } from "./clipboard.js";
import { quotes } from "./explanation.js";
import { captionOf } from "./stay.js";

export function showQueries(review, reveal) {
  const dialog = byId("queries");
  const showInNote = (code, span) => {
    dialog.close();
    reveal(code, span);
  };
  fill(byId("queries-status"));
  fill(
    byId("query-list"),
    review.queries.map((query) => card(query, review, showInNote)),
  );
  dialog.showModal();
}

function card(query, review, showInNote) {
  const { code, question, evidence, options } = query;
  async function copy() {
    const copied = await copyText(asMessage(query, review));
    const outcome = copied ? "Copied" : "The browser refused to copy";
    fill(byId("queries-status"), `${outcome} the query about ${code}.`);
  }
  const option = ({ answer, codes }) =>
    element("li", {}, answer, " ", element("span.quiet", {}, codes.join(", ")));
  const name = `Copy the query about ${code}`;
  return element(
    "li",
    {},
    element(
      "header",
      {},
      element("h3", {}, question),
      element("button.small", { "aria-label": name, onclick: copy }, "Copy"),
    ),
    element("p.quiet", {}, `${code} ${review.entry(code)?.title ?? ""}`),
    quotes(evidence, review, (span) => showInNote(code, span)),
    element("ul", {}, options.map(option)),
  );
}

/** With no codes, since a clinician is asked about the patient and not about the claim. */
function asMessage({ question, evidence, options }, { stay, documents }) {
  const quote = ({ text, document }) =>
    `"${text.replace(/\s+/g, " ")}"${stay ? ` (${captionOf(documents[document])})` : ""}`;
  const parts = [
    evidence.length && ["The record says:", ...new Set(evidence.map(quote))],
    [question, ...options.map(({ answer }) => `[ ] ${answer}`)],
  ];
  return parts
    .filter(Boolean)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
