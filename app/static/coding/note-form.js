// Takes a note or a stay in: pasted, from files or as an example.

import { Halt } from "../shared/api.js";
import { byId, element, fill } from "../shared/dom.js";
import { announce, showErrors } from "../shared/messages.js";
import { isBusy, stopWaiting, whileBusy } from "../shared/waiting.js";
import { withFieldsNamed } from "../shared/wording.js";
import { listSystems } from "./code-systems.js";
import { EXAMPLES } from "./examples.js";
import { FILE_TYPES } from "./files.js";
import { codeAgain, codeFile, codeFilesAsStay, codeStay, codeText } from "./requests.js";
import { withDocumentsNamed } from "./stay.js";
import { editDocuments } from "./stay-editor.js";

// The setting and the code system are not among them: a coder's notes mostly share those.
const PERSONAL = { age: "", sex: "", noteId: "", patientId: "", date: "", admitted: "" };
const BLANK = { text: "", ...PERSONAL };
const FIELD_NAMES = {
  text: "The note",
  age: "The age",
  sex: "The sex",
  setting: "The setting",
  date: "The date",
  discharged: "The date of discharge",
  admitted: "The date of admission",
};
const UNUSED = "The form's IDs, dates, age and sex were not used.";

const idsIn = ({ noteId, patientId }) => ({ id: noteId.trim(), patientId: patientId.trim() });

export class NoteForm {
  #form = byId("note-form");
  #editing = null;
  #draft = null; // What the form held before an edit borrowed it.
  #editedSources = null;
  #tab;

  /** Calls the tab's `coded(outcome)`, or after an edit its `edited` or `cancelled`. */
  constructor(tab) {
    this.#tab = tab;
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!isBusy(this.#form)) this.#codeTyped();
    });
    byId("cancel-edit").addEventListener("click", () => {
      stopWaiting(this.#form);
      tab.cancelled(this.#stopEditing());
    });
    const files = byId("files");
    files.accept = [...FILE_TYPES.keys()].join(",");
    byId("choose-files").addEventListener("click", () => this.#isFree() && files.click());
    files.addEventListener("change", () => {
      this.codeFiles([...files.files]);
      files.value = "";
    });
    const button = (example) =>
      element("button", { onclick: () => this.#codeExample(example) }, example.title);
    fill(byId("note-examples"), EXAMPLES.map(button));
    this.#form.elements.several.addEventListener("change", () => this.#setEditing(this.#editing));
    byId("list-systems").addEventListener("click", () => listSystems({ quietly: false }));
    listSystems({ quietly: true });
  }

  get hasUnsentWork() {
    return this.#hasText || isBusy(this.#form) || Boolean(this.#editing);
  }

  focus() {
    this.#form.elements[this.#editing?.stay ? "date" : "text"].focus();
  }

  /** Whether the form was free to take the review. */
  edit(review) {
    if (!this.#isFree()) return false;
    const { id: noteId, patientId, documents, stay, reply } = review;
    const { age, sex } = reply.patient;
    this.#draft = this.#values;
    this.#values = { noteId, patientId, setting: reply.setting, codeSystem: reply.code_system };
    // A stay's own files are sent again, so dates that were read from them need not be typed in.
    this.#values = stay?.dates ?? { text: documents[0].text, date: reply.date };
    this.#editedSources = stay && editDocuments(review);
    this.#values = { age: age ?? "", sex: sex === "unknown" ? "" : sex };
    this.#setEditing(review);
    return true;
  }

  async codeFiles(files) {
    if (files.length === 0 || !this.#isFree()) return;
    // A form that is out of sight was filled in for some other note.
    const inSight = !this.#form.closest("[hidden]");
    const typed = this.#values;
    const isStay = files.length > 1 && typed.several === "stay";
    // An age or an id can describe only one review, and typed text has the first claim to them.
    const described = inSight && (files.length === 1 || isStay) && !this.#hasText;
    const isValid = (name) => this.#form.elements[name].reportValidity();
    if (described && !Object.keys(PERSONAL).every(isValid)) return;
    const values = described
      ? typed
      : { ...typed, ...BLANK, setting: inSight ? typed.setting : "" };
    const { id, patientId } = idsIn(values);
    const job = (name, send) => ({ name, note: { id: id || name, patientId }, send });
    const names = files.map(({ name }) => name);
    const stayName = `${names[0]} and ${names.length - 1} more`;
    const jobs = isStay
      ? [{ ...job(stayName, (wait) => codeFilesAsStay(files, values, wait)), names }]
      : files.map((file) => job(file.name, (wait) => codeFile(file, values, wait)));
    const outcome = await this.#run(jobs);
    if (outcome.notes.length && described) this.#values = BLANK;
    const unused = !described && Object.keys(PERSONAL).some((name) => typed[name]);
    this.#tab.coded({ ...outcome, files: jobs.map(({ name }) => name), remark: unused && UNUSED });
  }

  async #codeTyped() {
    const [values, review] = [this.#values, this.#editing];
    values.codeSystem ||= review?.reply.code_system;
    const sources = review?.stay && this.#editedSources();
    const send = (wait) => {
      if (sources) return codeStay(sources, values, wait);
      return review ? codeAgain(review, values, wait) : codeText(values, wait);
    };
    const names = sources?.map(({ name }) => name);
    const outcome = await this.#run([{ note: idsIn(values), send, names }]);
    if (review !== this.#editing) return showErrors(byId("coding-errors"), []);
    if (outcome.notes.length === 0) return;
    this.#values = BLANK;
    if (review) this.#tab.edited(this.#stopEditing(), outcome.notes[0]);
    else this.#tab.coded(outcome);
  }

  async #codeExample({ title, sources, ...example }) {
    if (!this.#isFree()) return;
    const note = { id: `Example: ${title}`, patientId: "", isExample: true };
    const values = { ...example, codeSystem: this.#values.codeSystem };
    const send = (wait) => (sources ? codeStay(sources, values, wait) : codeText(values, wait));
    this.#tab.coded(await this.#run([{ note, send }]));
  }

  /** One note that fails is reported, and the rest go on unless they would fail alike. */
  async #run(jobs) {
    const [notes, failures] = [[], []];
    showErrors(byId("coding-errors"), []);
    await whileBusy(this.#form, "Coding…", async (wait) => {
      let halt = null;
      for (const [done, { name, note, send, names = [] }] of jobs.entries()) {
        if (jobs.length > 1) wait.say(`Coding ${done + 1} of ${jobs.length}…`);
        try {
          if (halt) throw halt;
          notes.push({ ...note, ...(await send(wait)) });
        } catch (error) {
          const message = withDocumentsNamed(withFieldsNamed(error.message, FIELD_NAMES), names);
          failures.push({ name, message });
          if (error instanceof Halt) halt = error;
        }
      }
    });
    const worded = ({ name, message }) => (name ? `${name}: ${message}` : message);
    showErrors(byId("coding-errors"), failures.map(worded));
    if (notes.length) listSystems({ quietly: true });
    return { notes, failures };
  }

  #isFree() {
    if (isBusy(this.#form)) announce("Another note is being coded. Try again when it is done.");
    else if (this.#editing) announce("Finish or cancel the edit first.");
    return !isBusy(this.#form) && !this.#editing;
  }

  #stopEditing() {
    const review = this.#editing;
    this.#values = this.#draft;
    this.#setEditing(null);
    return review;
  }

  #setEditing(review) {
    this.#editing = review;
    const { text, several, admitted } = this.#form.elements;
    const isStay = Boolean(review?.stay);
    byId("note-form-title").textContent = review
      ? `Edit the ${isStay ? "stay" : "note"}. Your decisions are kept`
      : "Code a note or a stay";
    text.parentElement.hidden = text.disabled = isStay;
    if (!isStay) fill(byId("stay-documents"));
    const hasAdmission = review ? isStay : several.value === "stay";
    admitted.parentElement.hidden = admitted.disabled = !hasAdmission;
    if (!hasAdmission) admitted.value = "";
    byId("cancel-edit").hidden = !review;
    byId("file-choice").hidden = byId("beside-form").hidden = Boolean(review);
  }

  get #hasText() {
    return this.#values.text.trim() !== "";
  }

  get #values() {
    const fields = [...this.#form.elements].filter(({ name }) => name);
    return Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  }

  set #values(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.#form.elements[name];
      field.value = value;
      // The code systems may have been listed since the value was taken, or not be listed yet.
      if (field.selectedIndex < 0) field.selectedIndex = 0;
    }
  }
}
