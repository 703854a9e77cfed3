// The notes coded since the page was opened, the files that failed, and what has been saved.

import { element } from "../shared/dom.js";
import { counted } from "../shared/wording.js";
import { Review } from "./review.js";
import { tableRow, textOf, trainingTable } from "./training-table.js";

/** Local time, as in 20260314-092653. */
function timestamp() {
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}

/** Why the download leaves a note out, if it does. A model would learn its gaps as the truth. */
export function whyLeftOut({ isExample, waiting, doubted, claim }) {
  if (isExample) return "An example";
  if (waiting.length) return `${counted(waiting.length, "recommended code")} still to decide`;
  if (doubted.length) return `${counted(doubted.length, "code")} to check after the edit`;
  return claim.length ? null : "No code accepted";
}

export class Sitting {
  reviews = [];
  failures = []; // Each is `{ name, message }`.
  #savedRows = new Map();
  // A page is never told whether the browser saved a download, so the coder has to say.
  #offeredRows = new Map();

  add(note) {
    const review = new Review(this.#named(note));
    this.reviews.push(review);
    return review;
  }

  /** Gives the review that goes on. No decision holds in another code system, so that is new. */
  revise(review, note) {
    // An example becomes the coder's own once it has both other words and another name.
    const isExample =
      review.isExample && (note.id === review.id || textOf(note) === textOf(review));
    if (note.reply.code_system === review.reply.code_system) {
      review.revise({ ...this.#named(note, review), isExample });
      return review;
    }
    if (!review.canUndo) this.remove(review);
    return this.add({ ...note, isExample });
  }

  /** Each file that was tried again loses its earlier failure. */
  noteFailures(failures, tried) {
    this.failures = [...this.failures.filter(({ name }) => !tried.includes(name)), ...failures];
  }

  remove(item) {
    this.reviews = this.reviews.filter((other) => other !== item);
    this.failures = this.failures.filter((other) => other !== item);
  }

  get finished() {
    return this.reviews.filter((review) => !whyLeftOut(review));
  }

  /** Even an unopened note is work that a reload would lose. */
  isUnsaved(review) {
    return !review.isExample && !holds(this.#savedRows, review);
  }

  get unsaved() {
    return this.reviews.filter((review) => this.isUnsaved(review));
  }

  get awaitsConfirmation() {
    return this.unsaved.some((review) => holds(this.#offeredRows, review));
  }

  /** Gives the files' names. A model learns one code system, so each has a file of its own. */
  download() {
    const [finished, time] = [this.finished, timestamp()];
    const systems = new Set(finished.map(({ reply }) => reply.code_system));
    this.#offeredRows = new Map(finished.map((review) => [review, tableRow(review)]));
    return [...systems].map((system) => {
      const name = `reviewed-notes-${system === "icd9cm" ? "" : `${system}-`}${time}.csv`;
      const table = trainingTable(finished.filter(({ reply }) => reply.code_system === system));
      const href = URL.createObjectURL(table);
      element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return name;
    });
  }

  confirmDownload() {
    this.#savedRows = new Map([...this.#savedRows, ...this.#offeredRows]);
  }

  #named(note, itself) {
    // The time keeps ids apart when the downloads of several sittings are joined.
    const wanted = note.id || `note-${timestamp()}`;
    const taken = this.reviews.filter((review) => review !== itself).map(({ id }) => id);
    let id = wanted;
    for (let copy = 2; taken.includes(id); copy++) id = `${wanted} (${copy})`;
    return { ...note, id };
  }
}

const holds = (rows, review) =>
  rows.has(review) && !whyLeftOut(review) && rows.get(review) === tableRow(review);
