// Takes a note in: pasted, from files or as an example.

import { Halt } from "../shared/api.js";
import { byId, element, fill } from "../shared/dom.js";
import { announce, showErrors } from "../shared/messages.js";
import { isBusy, stopWaiting, whileBusy } from "../shared/waiting.js";
import { withFieldsNamed } from "../shared/wording.js";
import { EXAMPLES } from "./examples.js";
import { codeAgain, codeFile, codeText, FILE_TYPES } from "./requests.js";

// The setting is not among them: a coder's notes mostly share one.
const BLANK = { text: "", age: "", sex: "", noteId: "", patientId: "" };
const FIELD_NAMES = { text: "The note", age: "The age", sex: "The sex", setting: "The setting" };
const UNUSED = "The form's IDs, age and sex were not used.";

const idsIn = ({ noteId, patientId }) => ({ id: noteId.trim(), patientId: patientId.trim() });

export class NoteForm {
  #form = byId("note-form");
  #editing = null;
  #draft = null; // What the form held before an edit borrowed it.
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
  }

  get hasUnsentWork() {
    return this.#hasText || isBusy(this.#form) || Boolean(this.#editing);
  }

  focus() {
    this.#form.elements.text.focus();
  }

  /** Whether the form was free to take the review. */
  edit(review) {
    if (!this.#isFree()) return false;
    const { id: noteId, patientId, text, reply } = review;
    const { age, sex } = reply.patient;
    this.#draft = this.#values;
    this.#values = { text, noteId, patientId, setting: reply.setting };
    this.#values = { age: age ?? "", sex: sex === "unknown" ? "" : sex };
    this.#setEditing(review);
    return true;
  }

  async codeFiles(files) {
    if (files.length === 0 || !this.#isFree()) return;
    // A form that is out of sight was filled in for some other note.
    const inSight = !this.#form.closest("[hidden]");
    // An age or an id can describe only one note, and typed text has the first claim to them.
    const described = inSight && files.length === 1 && !this.#hasText;
    if (described && !this.#form.elements.age.reportValidity()) return;
    const typed = this.#values;
    const values = described ? typed : { ...BLANK, setting: inSight ? typed.setting : "" };
    const { id, patientId } = idsIn(values);
    const job = (file) => ({
      name: file.name,
      note: { id: id || file.name, patientId },
      send: (wait) => codeFile(file, values, wait),
    });
    const outcome = await this.#run(files.map(job));
    if (outcome.notes.length && described) this.#values = BLANK;
    const unused = !described && ["age", "sex", "noteId", "patientId"].some((name) => typed[name]);
    this.#tab.coded({ ...outcome, files: files.map(({ name }) => name), remark: unused && UNUSED });
  }

  async #codeTyped() {
    const [values, review] = [this.#values, this.#editing];
    const send = (wait) => (review ? codeAgain(review, values, wait) : codeText(values, wait));
    const outcome = await this.#run([{ note: idsIn(values), send }]);
    if (review !== this.#editing) return showErrors(byId("coding-errors"), []);
    if (outcome.notes.length === 0) return;
    this.#values = BLANK;
    if (review) this.#tab.edited(this.#stopEditing(), outcome.notes[0]);
    else this.#tab.coded(outcome);
  }

  async #codeExample(example) {
    if (!this.#isFree()) return;
    const note = { id: `Example: ${example.title}`, patientId: "", isExample: true };
    this.#tab.coded(await this.#run([{ note, send: (wait) => codeText(example, wait) }]));
  }

  /** One note that fails is reported, and the rest go on unless they would fail alike. */
  async #run(jobs) {
    const [notes, failures] = [[], []];
    showErrors(byId("coding-errors"), []);
    await whileBusy(this.#form, "Coding…", async (wait) => {
      let halt = null;
      for (const [done, { name, note, send }] of jobs.entries()) {
        if (jobs.length > 1) wait.say(`Coding ${done + 1} of ${jobs.length}…`);
        try {
          if (halt) throw halt;
          notes.push({ ...note, ...(await send(wait)) });
        } catch (error) {
          failures.push({ name, message: withFieldsNamed(error.message, FIELD_NAMES) });
          if (error instanceof Halt) halt = error;
        }
      }
    });
    const worded = ({ name, message }) => (name ? `${name}: ${message}` : message);
    showErrors(byId("coding-errors"), failures.map(worded));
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
    byId("note-form-title").textContent = review
      ? "Edit the note. Your decisions are kept"
      : "Code a note";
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
    for (const [name, value] of Object.entries(values)) this.#form.elements[name].value = value;
  }
}
