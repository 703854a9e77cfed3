// Takes a note in: pasted, from files or as an example.

import { NoKey } from "../shared/api.js";
import { byId, element, fill } from "../shared/dom.js";
import { announce, isBusy, showErrors, whileBusy } from "../shared/messages.js";
import { EXAMPLES } from "./examples.js";
import { codeFile, codeText, FILE_TYPES } from "./requests.js";

const BLANK = { text: "", age: "", sex: "", noteId: "", patientId: "" };

export class NoteForm {
  #form = byId("note-form");
  #editing = null;
  #draft = null; // What the form held before an edit borrowed it.
  #coded;

  /** Calls `coded(notes, earlier)`, where `earlier` is the review that was being edited. */
  constructor({ coded, cancelled }) {
    this.#coded = coded;
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#codeTyped();
    });
    byId("cancel-edit").addEventListener("click", () => {
      if (!isBusy(this.#form)) cancelled(this.#stopEditing());
    });
    const files = byId("files");
    files.accept = [...FILE_TYPES.keys()].join(",");
    byId("choose-files").addEventListener("click", () => files.click());
    files.addEventListener("change", () => {
      this.codeFiles([...files.files]);
      files.value = "";
    });
    const button = (example) =>
      element("button", { onclick: () => this.#codeExample(example) }, example.title);
    fill(byId("note-examples"), EXAMPLES.map(button));
  }

  get hasText() {
    return this.#values.text.trim() !== "";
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
    if (!this.#isFree() || !this.#form.elements.age.reportValidity()) return;
    // An age or an id can describe only one note, and typed text has the first claim to them.
    const described = files.length === 1 && !this.hasText;
    const values = { ...this.#values, ...(described ? {} : BLANK) };
    const job = (file) => ({
      label: `${file.name}: `,
      id: values.noteId.trim() || file.name,
      patientId: values.patientId.trim(),
      send: () => codeFile(file, values),
    });
    const notes = await this.#run(files.map(job));
    if (notes.length && described) this.#values = BLANK;
    this.#coded(notes);
  }

  async #codeTyped() {
    const values = this.#values;
    const ids = { id: values.noteId.trim(), patientId: values.patientId.trim() };
    const notes = await this.#run([{ ...ids, send: () => codeText(values) }]);
    if (notes.length === 0) return;
    this.#values = BLANK;
    this.#coded(notes, this.#stopEditing());
  }

  async #codeExample(example) {
    const id = `Example: ${example.title}`;
    this.#coded(await this.#run([{ id, patientId: "", send: () => codeText(example) }]));
  }

  /** The notes that were coded. One that fails is reported, and the rest go on. */
  async #run(jobs) {
    const notes = [];
    if (isBusy(this.#form)) return notes;
    const errors = [];
    showErrors(byId("coding-errors"), []);
    await whileBusy(this.#form, "Coding…", async () => {
      for (const [done, { label = "", id, patientId, send }] of jobs.entries()) {
        if (jobs.length > 1) announce(`Coding ${done + 1} of ${jobs.length}…`);
        try {
          notes.push({ id, patientId, ...(await send()) });
        } catch (error) {
          errors.push(label + error.message);
          if (error instanceof NoKey) break;
        }
      }
    });
    showErrors(byId("coding-errors"), errors);
    return notes;
  }

  #isFree() {
    if (isBusy(this.#form)) announce("Another note is being coded. Try again when it is done.");
    else if (this.#editing) announce("Finish or cancel the edit first.");
    return !isBusy(this.#form) && !this.#editing;
  }

  #stopEditing() {
    const review = this.#editing;
    if (review) this.#values = this.#draft;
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

  get #values() {
    return Object.fromEntries(new FormData(this.#form));
  }

  set #values(values) {
    for (const [name, value] of Object.entries(values)) this.#form.elements[name].value = value;
  }
}
