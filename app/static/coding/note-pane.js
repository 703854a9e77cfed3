// The note, with the evidence for its codes.

import { byId } from "../shared/dom.js";
import { MarkedText, overlaps } from "../shared/marked-text.js";

const FADED_EDGE_PX = 24;

const spansOf = (entries) => entries.flatMap(({ evidence }) => evidence);

export class NotePane {
  #note = byId("note");
  #review;
  #text;

  /** Calls `picked(codes)` with the codes that a clicked highlight is evidence for. */
  constructor(review, picked) {
    this.#review = review;
    this.#text = new MarkedText(this.#note, review.text);
    this.#note.scrollTop = 0;
    this.#note.onclick = ({ target }) => {
      const clicked = this.#text.highlights.find(({ mark }) => mark === target);
      if (!clicked || !getSelection().isCollapsed) return;
      const codes = [...this.#inPlay, ...this.#setAside]
        .filter(({ evidence }) => evidence.some((span) => overlaps(span, clicked)))
        .map(({ code }) => code);
      if (codes.length) picked([...new Set(codes)]);
    };
  }

  update(selected) {
    this.#text.show({
      chosen: this.#review.entry(selected)?.evidence ?? [],
      evidence: spansOf(this.#inPlay),
      aside: spansOf(this.#setAside),
    });
  }

  /** Scrolls the note alone, and only if the span is out of sight. */
  reveal(span) {
    const highlight = span && this.#text.highlights.find((other) => overlaps(span, other));
    if (!highlight) return;
    const frame = this.#note.getBoundingClientRect();
    const { top, bottom } = highlight.mark.getBoundingClientRect();
    if (top < frame.top || bottom > frame.bottom - FADED_EDGE_PX) {
      this.#note.scrollTop += top - frame.top - frame.height / 3;
    }
  }

  /** Unlikely codes match half the words of a note, so theirs show only when selected. */
  get #inPlay() {
    return [...this.#review.waiting, ...this.#review.claim];
  }

  get #setAside() {
    return this.#review.entries.filter(({ list }) => list === "set_aside");
  }
}
