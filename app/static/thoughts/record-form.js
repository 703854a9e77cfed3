// The record's fields. Whatever they hold is sent, so none that holds text can be out of sight.

import { byId, element } from "../shared/dom.js";
import { announce } from "../shared/messages.js";
import { COLUMNS, OTHER_COLUMNS } from "./record.js";

export class RecordForm {
  #form;
  #edited;
  #fold = byId("other-columns");
  #leftovers = [];

  /** Calls `edited` when the user changes the record. */
  constructor(form, edited) {
    this.#form = form;
    this.#edited = edited;
    for (const [name, title] of Object.entries(OTHER_COLUMNS)) {
      const field = element("textarea", { name, rows: 2, autocomplete: "off" });
      this.#fold.append(element("label", {}, title, field));
    }
    form.addEventListener("input", edited);
    this.#fold.querySelector("summary").addEventListener("click", (event) => {
      if (!this.#fold.open || this.#filledColumns.length === 0) return;
      event.preventDefault();
      announce("These columns hold text that will be sent, so they stay open.");
    });
  }

  get record() {
    return Object.fromEntries([...new FormData(this.#form)].filter(([, text]) => text));
  }

  set record(record) {
    for (const name of Object.keys(COLUMNS)) this.#form.elements[name].value = record[name] ?? "";
    if (this.#filledColumns.length) this.#fold.open = true;
  }

  /** Once the thought is typed over, names the columns that still hold the `last` record's text. */
  showLeftovers(last) {
    const { record } = this;
    const isAnother = last.text && !record.text?.includes(last.text);
    this.#leftovers = this.#filledColumns.filter((n) => isAnother && record[n] === last[n]);
    byId("leftovers").hidden = this.#leftovers.length === 0;
    byId("leftover-names").textContent = this.#leftovers.map((name) => COLUMNS[name]).join(", ");
  }

  emptyLeftovers() {
    for (const name of this.#leftovers) this.#form.elements[name].value = "";
    this.#form.elements.text.focus();
    this.#edited();
  }

  get #filledColumns() {
    return Object.keys(OTHER_COLUMNS).filter((name) => this.#form.elements[name].value);
  }
}
