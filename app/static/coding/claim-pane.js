// The accepted codes, in the order that they will be copied and downloaded.

import { byId, element, fill, setAvailable } from "../shared/dom.js";
import { ClaimRow } from "./claim-row.js";

const KINDS = { diagnosis: "Diagnoses", procedure: "Procedures" };
const EMPTY = "Nothing is accepted yet. Codes gather here in claim order.";

export class ClaimPane {
  #pane = byId("claim-lists");
  #empty = element("p.empty", {}, EMPTY);
  #lists = {};
  #review;
  #check;
  #actions;
  #rows = new Map();
  #drawn = null;

  constructor(review, check, actions) {
    this.#review = review;
    this.#check = check;
    this.#actions = actions;
    const sections = Object.entries(KINDS).map(([kind, title]) => {
      this.#lists[kind] = element("ol.plain", { "aria-label": title });
      return element("div", {}, element("h4", {}, title), this.#lists[kind]);
    });
    fill(this.#pane, this.#empty, sections);
  }

  update(selected) {
    const review = this.#review;
    const { claim, waiting, doubted, canUndo } = review;
    const codes = claim.map(({ code }) => code);
    const ordered = Object.keys(KINDS).map((kind) => review.isOrdered(kind));
    const { principal, alternatives } = review.reply.sequence;
    const leaders = [principal, ...alternatives].map((code) => review.decision(code));
    const state = JSON.stringify([codes, ordered, leaders, doubted.map(({ code }) => code)]);
    if (state !== this.#drawn) this.#arrange();
    this.#drawn = state;
    const tabStop = codes.includes(selected) ? selected : codes[0];
    const { findings, impact } = this.#check;
    for (const [code, row] of this.#rows) {
      row.update(findings, impact, code === selected, code === tabStop);
    }
    setAvailable(byId("undo"), canUndo);
    setAvailable(byId("copy"), claim.length > 0);
    setAvailable(byId("accept-rest"), waiting.length > 0);
    byId("accept-rest").textContent = waiting.length
      ? `Accept ${waiting.length} recommended`
      : doubted.length
        ? `${doubted.length} to check after the edit`
        : "Nothing left to decide";
    byId("reject-rest").hidden = waiting.length === 0;
    byId("claim-count").textContent = claim.length;
  }

  /** Rows are kept and moved, since building sixty anew would make each key lag. */
  #arrange() {
    const focused = this.#pane.contains(document.activeElement) && document.activeElement;
    const earlier = this.#rows;
    this.#rows = new Map();
    for (const [kind, list] of Object.entries(this.#lists)) {
      const entries = this.#review.accepted(kind);
      const rows = entries.map((entry, place) => {
        const kept = earlier.get(entry.code);
        const isPrincipal = place === 0 && kind === "diagnosis";
        // The principal's row is always new, since what it advises depends on the other codes.
        const fits = kept && !isPrincipal && !kept.isPrincipal && kept.hasSameDoubt;
        const row = fits ? kept : new ClaimRow(entry, isPrincipal, this.#review, this.#actions);
        row.showPlace(place, entries.length, place === 0 && this.#review.isOrdered(kind));
        this.#rows.set(entry.code, row);
        return row.element;
      });
      arrange(list, rows);
      list.parentElement.hidden = rows.length === 0;
    }
    this.#empty.hidden = this.#rows.size > 0;
    if (!focused || focused === document.activeElement) return;
    // The same button of the same code, so that pressing it again moves the code again.
    const buttons = [...this.#pane.querySelectorAll("button")];
    const twin = focused.value ? buttons.find(({ value }) => value === focused.value) : null;
    (focused.isConnected ? focused : twin)?.focus();
  }
}

/** Makes `rows` the list's children, and leaves alone those that are in place. */
function arrange(list, rows) {
  for (const child of [...list.children]) if (!rows.includes(child)) child.remove();
  for (const [place, row] of rows.entries()) {
    if (list.children[place] !== row) list.insertBefore(row, list.children[place] ?? null);
  }
}
