// The two lists of suggestions, the coder's own codes, and what was set aside.

import { byId, element, fill } from "../shared/dom.js";
import { counted, percent } from "../shared/wording.js";
import { SuggestionRow } from "./suggestion-row.js";
import { isUnlikely, UNLIKELY_BELOW } from "./suggestions.js";

const SHORT_NAMES = { frequent: "Frequent", few_zero_shot: "Rare", set_aside: "Set aside" };

export class SuggestionsPane {
  #review;
  #actions;
  #rows = new Map();
  #added = element("ul.plain");
  #addedSection = section("added", "Added by you", "", this.#added);

  constructor(review, actions) {
    this.#review = review;
    this.#actions = actions;
    const chance = `${percent(review.reply.few_zero_shot_probability)} chance that one is needed`;
    fill(
      byId("suggestions"),
      section("frequent", "Frequent codes", "", this.#list("frequent")),
      section("few_zero_shot", "Rare codes", chance, this.#list("few_zero_shot")),
      this.#addedSection,
      review.entries.some(({ list }) => list === "dropped") &&
        section("dropped", "No longer suggested", "Since the edit", this.#list("dropped")),
      section("set_aside", "Set aside", "Mentioned, but not suggested", this.#list("set_aside")),
    );
    byId("suggestions").scrollTop = 0;
    fill(
      byId("lists"),
      Object.entries(SHORT_NAMES).map((list) => this.#link(...list)),
    );
  }

  update(selected) {
    const review = this.#review;
    for (const [code, row] of this.#rows) {
      if (review.entry(code)) continue;
      row.element.remove();
      this.#rows.delete(code);
    }
    for (const entry of review.entries) {
      const { code } = entry;
      if (!this.#rows.has(code)) this.#added.append(this.#row(entry));
      const row = this.#rows.get(code);
      row.update(entry, review.decision(code), review.doubt(code), code === selected);
    }
    this.#addedSection.hidden = !this.#added.hasChildNodes();
    const fold = this.#rows.get(selected)?.element.closest("details");
    if (fold) fold.open = true;
  }

  #list(name) {
    const entries = this.#review.entries.filter(({ list }) => list === name);
    if (entries.length === 0) return [element("p.empty", {}, "None.")];
    const likely = entries.filter((entry) => !isUnlikely(entry));
    const unlikely = entries.filter(isUnlikely);
    const rows = (some) =>
      element(
        "ul.plain",
        {},
        some.map((entry) => this.#row(entry)),
      );
    const summary = `${counted(unlikely.length, "code")} under ${percent(UNLIKELY_BELOW)}`;
    return [
      likely.length > 0 && rows(likely),
      unlikely.length > 0 &&
        element("details", {}, element("summary", {}, summary), rows(unlikely)),
    ];
  }

  /** Counts a list that may be below the fold, and leads to it. */
  #link(name, label) {
    const likely = this.#review.entries.filter((e) => e.list === name && !isUnlikely(e));
    const onclick = () => {
      if (likely.length) this.#actions.goTo("suggestions", likely[0].code);
      byId("suggestions").querySelector(`[data-list=${name}]`).scrollIntoView({ block: "nearest" });
    };
    return element("button.bare", { onclick }, `${label} (${likely.length})`);
  }

  #row(entry) {
    const row = new SuggestionRow(entry, this.#review, this.#actions);
    this.#rows.set(entry.code, row);
    return row.element;
  }
}

function section(name, title, remark, content) {
  const heading = element("h4", {}, title, " ", element("span.quiet", {}, remark));
  return element("section", { "data-list": name, "aria-label": title }, heading, content);
}
