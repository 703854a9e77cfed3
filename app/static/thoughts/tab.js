// The thought-record tab: its form, and what becomes of the result.

import { postJson } from "../shared/api.js";
import { byId, element, fill } from "../shared/dom.js";
import { announce, isBusy, showErrors, whileBusy } from "../shared/messages.js";
import { EXAMPLES, OTHER_COLUMNS } from "./record.js";
import { concernsIn, safetyNotice, thoughtResult, verdict } from "./result.js";

export function startThoughts() {
  const form = byId("thought-form");
  const record = () => Object.fromEntries([...new FormData(form)].filter(([, text]) => text));
  let classified = "{}";
  const hasUnsentText = () => ![classified, "{}"].includes(JSON.stringify(record()));

  function clearResult() {
    classified = "{}";
    fill(byId("concerns"));
    fill(byId("thought-result"), element("p.quiet", {}, "No record has been read yet."));
    showErrors(byId("thought-errors"), []);
    byId("thought-changed").hidden = true;
  }

  async function classify() {
    const sent = record();
    clearResult();
    try {
      const send = () => postJson("classify-thought-record", sent);
      show(sent, await whileBusy(form, "Reading…", send));
    } catch (error) {
      showErrors(byId("thought-errors"), [`${error.message} The record was not screened.`]);
    }
  }

  function show(sent, reply) {
    classified = JSON.stringify(sent);
    // Folded away, this record's other columns could be sent again with the next one's thought.
    if (Object.keys(sent).some((name) => name !== "text")) byId("other-columns").open = true;
    fill(byId("thought-result"), thoughtResult(sent.text ?? "", reply));
    const concerns = concernsIn(reply);
    fill(byId("concerns"), concerns.map(safetyNotice));
    byId(concerns.length ? "concerns" : "thought-result-title").focus();
    announce(concerns.map(({ title }) => `${title} was found.`).join(" ") || verdict(reply));
  }

  function tryExample(example) {
    if (isBusy(form) || (hasUnsentText() && !confirm("Replace what you have typed?"))) return;
    form.reset();
    for (const [name, text] of Object.entries(example)) form.elements[name].value = text;
    classify();
  }

  for (const [name, title] of Object.entries(OTHER_COLUMNS)) {
    const field = element("textarea", { name, rows: 2, autocomplete: "off" });
    byId("other-columns").append(element("label", {}, title, field));
  }
  for (const [title, example] of Object.entries(EXAMPLES)) {
    const onclick = () => tryExample(example);
    byId("thought-examples").append(element("button", { type: "button", onclick }, title));
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!isBusy(form)) classify();
  });
  form.addEventListener("reset", (event) =>
    isBusy(form) ? event.preventDefault() : clearResult(),
  );
  form.addEventListener("input", () => {
    byId("thought-changed").hidden = ["{}", JSON.stringify(record())].includes(classified);
  });

  clearResult();
  return { hasUnsavedWork: hasUnsentText };
}
