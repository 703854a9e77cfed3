// One code in a list of suggestions, with its Accept and Reject buttons.

import { element, fill } from "../shared/dom.js";
import { scoreBar } from "../shared/score.js";
import { doubtTag, explanation, reasonFor } from "./explanation.js";

export class SuggestionRow {
  #actions;
  #buttons;
  #review;
  #tags = element("span");
  #drawn = "";
  #explanation = null;

  constructor(entry, review, actions) {
    const { code, title, score } = entry;
    this.#review = review;
    this.#actions = actions;
    const toggle = (name, decision, symbol) =>
      element(
        `button.icon.${decision}`,
        {
          "aria-label": `${name} ${code}`,
          title: name,
          onclick: () => actions.toggle(code, decision),
        },
        symbol,
      );
    this.#buttons = {
      main: element(
        "button.bare.main",
        { onclick: () => actions.select(code) },
        element("span.code", {}, code),
        element("span.wording", {}, element("span.title", {}, title), this.#tags),
        score !== undefined && scoreBar(score),
        element("span.unseen"),
      ),
      accept: toggle("Accept", "accepted", "✓"),
      reject: toggle("Reject", "rejected", "✕"),
    };
    const line = element("div.line", {}, Object.values(this.#buttons));
    this.element = element("li.row", { "data-code": code }, line);
  }

  /** Only the selected row takes Tab, so that a long list is a single stop. */
  update(entry, decision, doubt, isSelected) {
    const state = JSON.stringify([entry.replaces, decision, doubt, isSelected]);
    if (state === this.#drawn) return;
    this.#drawn = state;
    const tags = [...tagsOf(entry, this.#review), ...(doubt ? [doubtTag(doubt)] : [])];
    fill(
      this.#tags,
      tags.flatMap((tag) => [" ", tag]),
    );
    const { main, accept, reject } = this.#buttons;
    this.element.dataset.decision = main.querySelector(".unseen").textContent = decision;
    this.element.classList.toggle("selected", isSelected);
    main.setAttribute("aria-expanded", isSelected);
    accept.setAttribute("aria-pressed", decision === "accepted");
    reject.setAttribute("aria-pressed", decision === "rejected");
    for (const button of [main, accept, reject]) button.tabIndex = isSelected ? 0 : -1;
    if (isSelected && !this.#explanation) {
      this.#explanation = explanation(entry, this.#review, this.#actions);
      this.element.append(this.#explanation);
    } else if (!isSelected) {
      this.#explanation?.remove();
      this.#explanation = null;
    }
  }
}

function tagsOf(entry, { reply, queries }) {
  const isPrincipal = entry.code === reply.sequence.principal;
  const plain = [
    entry.kind === "procedure" && "Procedure",
    entry.rule && "Rule",
    queries.some(({ code }) => code === entry.code) && "Query",
    entry.reason && reasonFor(entry)[0],
    entry.replaces && `Replaces ${entry.replaces}`,
  ];
  const advice = isPrincipal ? "Recommended principal" : "Recommended";
  return [
    ...(entry.recommended ? [element("span.tag.advice", {}, advice)] : []),
    ...plain.filter(Boolean).map((tag) => element("span.tag", {}, tag)),
  ];
}
