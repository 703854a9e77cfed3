// One final code: its place, its POA indicator, what it counts for, and what is wrong with it.

import { element, fill, setAvailable } from "../shared/dom.js";
import { doubtTag } from "./explanation.js";
import { findingNotice } from "./findings.js";
import { principalAdvice } from "./principal.js";
import { POA } from "./ub04.js";

export class ClaimRow {
  #code;
  #review;
  #actions;
  #tags = element("span");
  #findings = element("div.findings");
  #place = element("span.place");
  #controls;
  #doubt;
  #poa = null;
  #drawn = "";
  #shownFindings = "[]";

  constructor({ code, kind, title }, isPrincipal, review, actions) {
    this.#code = code;
    this.#review = review;
    this.#actions = actions;
    this.isPrincipal = isPrincipal;
    const doubt = review.doubt(code);
    this.#doubt = JSON.stringify(doubt);
    this.#controls = this.#buttons();
    const keep = { "aria-label": `Keep ${code}`, value: code, onclick: () => actions.keep(code) };
    this.element = element(
      "li.row",
      { "data-code": code },
      element(
        "button.bare.main",
        { value: code, onclick: () => actions.select(code) },
        this.#place,
        element(
          "span",
          {},
          element("span.code", {}, code),
          " ",
          isPrincipal && element("span.tag.advice", {}, "Principal"),
        ),
        element("span.wording", {}, element("span.title", {}, title), this.#tags),
      ),
      element("span.controls", {}, Object.values(this.#controls)),
      review.hasPoa && kind === "diagnosis" && this.#poaField(),
      doubt && element("div.doubted", {}, doubtTag(doubt), element("button.small", keep, "Keep")),
      this.#findings,
      isPrincipal && principalAdvice(review, actions),
    );
  }

  get hasSameDoubt() {
    return JSON.stringify(this.#review.doubt(this.#code)) === this.#doubt;
  }

  /** `isHeld` says that the coder has put it first. */
  showPlace(place, count, isHeld) {
    const { first, up, down } = this.#controls;
    if (this.#place.textContent !== `${place + 1}`) this.#place.textContent = place + 1;
    setAvailable(first, !isHeld);
    setAvailable(up, place > 0);
    setAvailable(down, place < count - 1);
  }

  /** In place, so that a check's reply closes no list that the coder has open. */
  update(findings, impact, isSelected, isTabStop) {
    const code = this.#code;
    const own = findings.filter(({ codes }) => codes.includes(code));
    const hccs = impact?.hccs.filter(({ codes }) => codes.includes(code)) ?? [];
    const tags = [impact?.drg?.complications[code], ...hccs.map((hcc) => `HCC ${hcc.category}`)];
    const poa = this.#review.poa(code);
    const state = JSON.stringify([own, tags, poa, isSelected, isTabStop]);
    if (state === this.#drawn) return;
    this.#drawn = state;
    fill(
      this.#tags,
      tags.filter(Boolean).flatMap((tag) => [" ", element("span.tag", {}, tag)]),
    );
    this.#showFindings(own);
    if (this.#poa) this.#showPoa(poa);
    this.element.classList.toggle("selected", isSelected);
    this.element.querySelector(".main").setAttribute("aria-current", isSelected);
    for (const control of this.element.querySelectorAll("button, select")) {
      control.tabIndex = isTabStop ? 0 : -1;
    }
  }

  #showFindings(findings) {
    if (JSON.stringify(findings) === this.#shownFindings) return;
    this.#shownFindings = JSON.stringify(findings);
    const hadFocus = this.#findings.contains(document.activeElement);
    const notice = (finding) => findingNotice(finding, this.#code, this.#review, this.#actions);
    fill(this.#findings, findings.map(notice));
    if (hadFocus) this.element.querySelector(".main").focus();
  }

  #buttons() {
    const [code, { move, toggle }] = [this.#code, this.#actions];
    const button = (name, symbol, onclick) =>
      element("button.icon", { "aria-label": name, title: name, value: name, onclick }, symbol);
    return {
      first: button(`Put ${code} 1st`, "1st", () => move(code, -Infinity)),
      up: button(`Move ${code} up`, "↑", () => move(code, -1)),
      down: button(`Move ${code} down`, "↓", () => move(code, 1)),
      remove: button(`Remove ${code}`, "✕", () => toggle(code, "rejected")),
    };
  }

  #poaField() {
    const onchange = ({ target }) => this.#actions.setPoa(this.#code, target.value);
    const options = Object.entries(POA).map(([value, title]) =>
      element("option", { value, title }, value),
    );
    this.#poa = element(
      "select.small",
      { "aria-label": `POA of ${this.#code}`, onchange },
      element("option", { value: "", hidden: "" }, "?"),
      options,
    );
    const words = element("span", { "aria-hidden": true }, "POA");
    return element("span.poa", {}, words, this.#poa, element("span.exempt", {}, "exempt"));
  }

  #showPoa(poa) {
    this.#poa.parentElement.dataset.poa = poa ?? "unset";
    this.#poa.value = poa ?? "";
  }
}
