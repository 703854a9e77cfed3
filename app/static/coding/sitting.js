// The notes coded since the page was opened, and which of them have been downloaded.

import { element } from "../shared/dom.js";
import { Review } from "./review.js";
import { tableRow, trainingTable } from "./training-table.js";

/** Local time, as in 20260314-092653. */
function timestamp() {
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}

export const isTrainable = (review) => review.accepted("diagnosis").length > 0;

export class Sitting {
  reviews = [];
  #downloadedRows = new WeakMap();

  /** Takes the place of `earlier`, if that is given. */
  add(note, earlier) {
    // The time keeps ids apart when the downloads of several sittings are joined.
    const id = this.#unusedId(note.id || `note-${timestamp()}`, earlier);
    const review = new Review({ ...note, id }, earlier);
    const place = this.reviews.indexOf(earlier);
    this.reviews[place < 0 ? this.reviews.length : place] = review;
    return review;
  }

  remove(review) {
    this.reviews = this.reviews.filter((other) => other !== review);
  }

  get trainable() {
    return this.reviews.filter(isTrainable);
  }

  isUnsaved(review) {
    return review.claim.length > 0 && this.#downloadedRows.get(review) !== tableRow(review);
  }

  get unsaved() {
    return this.reviews.filter((review) => this.isUnsaved(review));
  }

  download() {
    const href = URL.createObjectURL(trainingTable(this.trainable));
    element("a", { href, download: `reviewed-notes-${timestamp()}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    for (const review of this.trainable) this.#downloadedRows.set(review, tableRow(review));
  }

  #unusedId(wanted, earlier) {
    const taken = this.reviews.filter((review) => review !== earlier).map(({ id }) => id);
    let id = wanted;
    for (let copy = 2; taken.includes(id); copy++) id = `${wanted} (${copy})`;
    return id;
  }
}
