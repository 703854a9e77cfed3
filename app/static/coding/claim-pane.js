// The accepted codes, in the order that they will be copied and downloaded.

import { byId, element, fill, setAvailable } from "../shared/dom.js";
import { warningNotice } from "../shared/messages.js";
import { doubtTag } from "./explanation.js";

const EMPTY = "Nothing is accepted yet. Codes gather here in claim order.";

export class ClaimPane {
  #claim = byId("claim");
  #review;
  #actions;
  #drawn = null;

  constructor(review, actions) {
    this.#review = review;
    this.#actions = actions;
  }

  update(selected) {
    const { claim, waiting, doubted, canUndo } = this.#review;
    const codes = claim.map(({ code }) => code);
    const ordered = ["diagnosis", "procedure"].map((kind) => this.#review.isOrdered(kind));
    const state = JSON.stringify([codes, ordered, doubted.map(({ code }) => code)]);
    if (state !== this.#drawn) this.#rebuild();
    this.#drawn = state;
    const tabStop = codes.includes(selected) ? selected : codes[0];
    for (const row of this.#claim.querySelectorAll(".row")) {
      const { code } = row.dataset;
      row.classList.toggle("selected", code === selected);
      row.querySelector(".main").setAttribute("aria-current", code === selected);
      for (const button of row.querySelectorAll("button"))
        button.tabIndex = code === tabStop ? 0 : -1;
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

  #rebuild() {
    const focused = this.#claim.contains(document.activeElement) && document.activeElement;
    const [diagnoses, procedures] = ["diagnosis", "procedure"].map((k) => this.#review.accepted(k));
    fill(
      this.#claim,
      diagnoses.length + procedures.length === 0 && element("p.empty", {}, EMPTY),
      diagnoses[0]?.code.startsWith("E") && warningNotice("An E code can't be the principal one."),
      this.#list("Diagnoses", diagnoses),
      this.#list("Procedures", procedures),
    );
    // The same button of the same code, so that pressing it again moves the code again.
    const buttons = [...this.#claim.querySelectorAll("button")];
    if (focused) buttons.find(({ value }) => value === focused.value)?.focus();
  }

  #list(title, entries) {
    const rows = entries.map((entry, place) => this.#row(entry, place, entries.length));
    return (
      rows.length > 0 && [
        element("h4", {}, title),
        element("ol.plain", { "aria-label": title }, rows),
      ]
    );
  }

  #row({ code, kind, title }, place, count) {
    const { select, move, toggle, keep } = this.#actions;
    const doubt = this.#review.doubt(code);
    const isHeld = place === 0 && this.#review.isOrdered(kind);
    const control = (name, symbol, onclick, available = true) => {
      const attributes = { "aria-label": name, title: name, value: name, onclick };
      const button = element("button.icon", attributes, symbol);
      setAvailable(button, available);
      return button;
    };
    return element(
      "li.row",
      { "data-code": code },
      element(
        "button.bare.main",
        { value: code, onclick: () => select(code) },
        element("span.place", {}, `${place + 1}`),
        element(
          "span",
          {},
          element("span.code", {}, code),
          " ",
          place === 0 && kind === "diagnosis" && element("span.tag.advice", {}, "Principal"),
        ),
        element("span.title", {}, title),
      ),
      element(
        "span.controls",
        {},
        control(`Put ${code} 1st`, "1st", () => move(code, -Infinity), !isHeld),
        control(`Move ${code} up`, "↑", () => move(code, -1), place > 0),
        control(`Move ${code} down`, "↓", () => move(code, 1), place < count - 1),
        control(`Remove ${code}`, "✕", () => toggle(code, "rejected")),
      ),
      doubt &&
        element(
          "div.doubted",
          {},
          doubtTag(doubt),
          element(
            "button.small",
            { "aria-label": `Keep ${code}`, value: code, onclick: () => keep(code) },
            "Keep",
          ),
        ),
    );
  }
}
