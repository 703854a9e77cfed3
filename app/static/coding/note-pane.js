// The note, or one of a stay's documents, with the evidence for its codes.

import { byId, fill } from "../shared/dom.js";
import { MarkedText, overlaps } from "../shared/marked-text.js";
import { captionOf, readingOrder } from "./stay.js";

const FADED_EDGE_PX = 24;

export class NotePane {
  #note = byId("note");
  #choice = byId("document");
  #review;
  #order;
  #shown;
  #text;
  #selected;

  /** Calls `picked(codes, span)` with the codes that a clicked highlight is evidence for. */
  constructor(review, picked) {
    this.#review = review;
    this.#order = readingOrder(review.documents);
    byId("documents").hidden = !review.stay;
    byId("note-title").textContent = review.stay ? "Stay" : "Note";
    fill(this.#choice, review.stay && this.#order.map((index) => new Option("", index)));
    this.#choice.onchange = () => this.#open(Number(this.#choice.value));
    this.#show(this.#order.at(-1));
    this.#note.onclick = ({ target }) => {
      const clicked = this.#text.highlights.find(({ mark }) => mark === target);
      if (!clicked || !getSelection().isCollapsed) return;
      const codes = [...this.#inPlay, ...this.#setAside]
        .filter((entry) => this.#spansOf([entry]).some((span) => overlaps(span, clicked)))
        .map(({ code }) => code);
      const span = { start: clicked.start, end: clicked.end, document: this.#shown };
      if (codes.length) picked([...new Set(codes)], span);
    };
  }

  update(selected) {
    this.#selected = selected;
    this.#mark();
    if (this.#review.stay) this.#nameDocuments();
  }

  /** Turns to the span's document. Scrolls that alone, and only if the span is out of sight. */
  reveal(span) {
    if (!span) return;
    if (span.document !== this.#shown) this.#show(span.document);
    this.#mark(span);
    const highlight = this.#text.highlights.find((other) => overlaps(span, other));
    if (!highlight) return;
    const frame = this.#note.getBoundingClientRect();
    const { top, bottom } = highlight.mark.getBoundingClientRect();
    if (top < frame.top || bottom > frame.bottom - FADED_EDGE_PX) {
      this.#note.scrollTop += top - frame.top - frame.height / 3;
    }
  }

  /** Goes to the next (1) or previous (-1) document, and gives its name. */
  turn(step) {
    const place = this.#order.indexOf(this.#shown) + step;
    this.#open(this.#order.at(place % this.#order.length));
    return this.#choice.selectedOptions[0].text;
  }

  #open(index) {
    this.#show(index);
    this.#mark();
    this.reveal(this.#chosen[0]);
  }

  #show(index) {
    this.#shown = this.#choice.value = index;
    this.#text = new MarkedText(this.#note, this.#review.documents[index].text);
    this.#note.scrollTop = 0;
  }

  /** A finding or a query may quote words that are no code's evidence. */
  #mark(quoted) {
    const chosen = this.#chosen;
    const isApart = quoted && !chosen.some((span) => overlaps(span, quoted));
    this.#text.show({
      chosen: isApart ? [quoted] : chosen,
      evidence: this.#spansOf(this.#inPlay),
      aside: this.#spansOf(this.#setAside),
    });
  }

  /** A dot marks each that has evidence for the selected code. */
  #nameDocuments() {
    const { documents } = this.#review;
    const evidence = this.#review.entry(this.#selected)?.evidence ?? [];
    for (const [place, index] of this.#order.entries()) {
      const { name, type, used } = documents[index];
      const dot = evidence.some(({ document }) => document === index) ? "● " : "";
      const parts = [!used && "Left out", captionOf(documents[index]), type !== "other" && name];
      const text = `${dot}${place + 1}/${documents.length} ${parts.filter(Boolean).join(" · ")}`;
      const option = this.#choice.options[place];
      if (option.textContent !== text) option.textContent = text;
    }
  }

  #spansOf(entries) {
    const spans = entries.flatMap(({ evidence }) => evidence);
    return spans.filter(({ document }) => document === this.#shown);
  }

  get #chosen() {
    return this.#spansOf([this.#review.entry(this.#selected)].filter(Boolean));
  }

  /** Unlikely codes match half the words of a note, so theirs show only when selected. */
  get #inPlay() {
    return [...this.#review.waiting, ...this.#review.claim];
  }

  get #setAside() {
    return this.#review.entries.filter(({ list }) => list === "set_aside");
  }
}
