// Text with highlights. The service counts code points, where JavaScript counts UTF-16 units.

import { element, fill } from "./dom.js";

// The text is drawn in blocks of whole lines, since laying out all of a long note takes a second.
const SHORTEST_BLOCK = 2000;

export const overlaps = (a, b) => a.start < b.end && b.start < a.end;

export class MarkedText {
  #points;
  #blocks = [];

  constructor(container, text) {
    // A lone carriage return would not break the line.
    this.#points = Array.from(text.replace(/\r(?!\n)/g, "\n"));
    for (let start = 0, end; start < this.#points.length; start = end) {
      end = this.#points.indexOf("\n", start + SHORTEST_BLOCK) + 1 || this.#points.length;
      this.#blocks.push({ start, end, element: element("div"), drawn: "", highlights: [] });
    }
    container.replaceChildren(...this.#blocks.map((block) => block.element));
  }

  /** Each is `{ start, end, mark }`. */
  get highlights() {
    return this.#blocks.flatMap((block) => block.highlights);
  }

  /** `layers` maps a highlight's class to its spans. Where spans overlap, the first layer wins. */
  show(layers) {
    for (const block of this.#blocks) {
      const runs = runsOf(block, layers);
      if (JSON.stringify(runs) !== block.drawn) this.#draw(block, runs);
    }
  }

  #draw(block, runs) {
    block.drawn = JSON.stringify(runs);
    block.highlights = [];
    const nodes = runs.map(({ start, end, layer }) => {
      const words = this.#points.slice(start, end).join("");
      const mark = layer && element(`mark.${layer}`, {}, words);
      if (mark) block.highlights.push({ start, end, mark });
      return mark ?? words;
    });
    fill(block.element, nodes);
  }
}

/** The block in stretches that each have one layer, or none. */
function runsOf(block, layers) {
  const edges = Object.values(layers)
    .flatMap((spans) => spans.flatMap(({ start, end }) => [start, end]))
    .filter((edge) => block.start < edge && edge < block.end);
  const runs = [];
  for (const end of new Set([...edges.sort((a, b) => a - b), block.end])) {
    const piece = { start: runs.at(-1)?.end ?? block.start, end };
    const layer = Object.keys(layers).find((name) => layers[name].some((s) => overlaps(s, piece)));
    if (runs.length && runs.at(-1).layer === layer) runs.at(-1).end = end;
    else runs.push({ ...piece, layer });
  }
  return runs;
}
