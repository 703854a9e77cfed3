// The thought-record tab: sends the record, and keeps what is shown true of the one in the form.

import { postJson } from "../shared/api.js";
import { byId, element, fill } from "../shared/dom.js";
import { announce, showErrors } from "../shared/messages.js";
import { isBusy, whileBusy } from "../shared/waiting.js";
import { withFieldsNamed } from "../shared/wording.js";
import { concernsIn, safetyNotice, standingConcerns } from "./concerns.js";
import { COLUMNS, EXAMPLES, isBlank, isSame } from "./record.js";
import { RecordForm } from "./record-form.js";
import { thoughtResult, verdict } from "./result.js";

const NO_RESULT = "No record has been read yet.";

/** Fills a region only when its words change, or each key would repeat an alert and shut a fold. */
function drawer(region) {
  let drawn = null;
  return (children) => {
    const draft = element("div", {}, children);
    if (draft.textContent === drawn) return;
    drawn = draft.textContent;
    fill(region, [...draft.children]);
  };
}

export function startThoughts() {
  const form = byId("thought-form");
  const fields = new RecordForm(form, edited);
  let read = null; // The last `record` that the service read, with its `reply`.
  let cleared = null; // What Clear took away, until anything else is typed or sent.
  const wasRead = (record) => read !== null && isSame(read.record, record);
  const drawNotices = drawer(byId("concerns"));
  const drawResult = drawer(byId("thought-result"));

  function show() {
    const { record } = fields;
    const concerns = read ? standingConcerns(read.reply, record) : [];
    drawNotices(concerns.map(safetyNotice));
    const isCurrent = wasRead(record);
    // The questions stay in sight while a reframe of the same thought is written.
    const applies = isCurrent || (read && record.text && record.text === read.record.text);
    const nothing = read ? [] : [element("p.quiet", {}, NO_RESULT)];
    drawResult(applies ? thoughtResult(read, record) : nothing);
    byId("thought-changed").hidden = !read || isCurrent;
    byId("undo-clear").hidden = !cleared;
    fields.showLeftovers(read?.record ?? {});
  }

  function edited() {
    cleared = null;
    announce("");
    show();
  }

  async function classify() {
    const { record } = fields;
    cleared = null;
    show();
    showErrors(byId("thought-errors"), isBlank(record) ? ["The record is blank."] : []);
    if (isBlank(record)) return;
    try {
      const send = (wait) => postJson("classify-thought-record", record, wait);
      read = { record, reply: await whileBusy(form, "Reading the record…", send) };
    } catch (error) {
      const again = wasRead(record) ? " again" : "";
      const cause = withFieldsNamed(error.message, COLUMNS);
      return showErrors(byId("thought-errors"), [`${cause} The record was not screened${again}.`]);
    }
    show();
    if (byId("thoughts").hidden) return announce("The thought record has been read.");
    const concerns = concernsIn(read.reply);
    byId(concerns.length ? "concerns" : "thought-result-title").focus();
    // Several notices may be taller than a phone.
    if (concerns.length) byId("concerns").scrollIntoView({ block: "start" });
    announce(concerns.map(({ title }) => `${title} was found.`).join(" ") || verdict(read.reply));
  }

  /** Puts a whole record in the form, with its own reading or none. */
  function load(next) {
    fields.record = next.record;
    read = next.read ?? null;
    showErrors(byId("thought-errors"), []);
    announce("");
    show();
  }

  function clear() {
    if (!isBlank(fields.record)) cleared = { record: fields.record, read };
    load({ record: {} });
  }

  function undoClear() {
    const restored = cleared;
    cleared = null;
    load(restored);
    form.elements.text.focus();
  }

  const holdsOwnText = () =>
    !isBlank(fields.record) && !Object.values(EXAMPLES).some((one) => isSame(one, fields.record));

  function tryExample(record) {
    if (holdsOwnText() && !confirm("Replace what you have typed?")) return;
    load({ record });
    classify();
  }

  const ifFree = (action) => (event) => {
    event.preventDefault();
    if (!isBusy(form)) action();
  };
  for (const [title, example] of Object.entries(EXAMPLES)) {
    const onclick = ifFree(() => tryExample(example));
    byId("thought-examples").append(element("button", { type: "button", onclick }, title));
  }
  form.addEventListener("submit", ifFree(classify));
  form.addEventListener("reset", ifFree(clear));
  byId("undo-clear").addEventListener("click", ifFree(undoClear));
  byId("empty-leftovers").addEventListener(
    "click",
    ifFree(() => fields.emptyLeftovers()),
  );

  show();
  return { hasUnsavedWork: () => holdsOwnText() && !wasRead(fields.record) };
}
