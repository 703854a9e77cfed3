// In a swap: the side, encounter, trimester, stage and the like, each as a choice of its own.

import { byId, element, fill } from "../shared/dom.js";

/** Calls `chosen(name, meaning)`. A field that has the focus is kept, and only its options change. */
export function showChoices(choices, centre, chosen) {
  const fields = byId("choices");
  const earlier = new Map([...fields.children].map((label) => [label.dataset.name, label]));
  const labels = choices.map(({ name, options }) => {
    const label = earlier.get(name) ?? field(name);
    const list = label.querySelector("select");
    const option = ({ meaning, code }) =>
      new Option(meaning[0].toUpperCase() + meaning.slice(1), meaning, false, code === centre);
    fill(list, options.map(option));
    list.onchange = () => chosen(name, list.value);
    return label;
  });
  const isSame = labels.length === earlier.size && labels.every((label) => label.isConnected);
  if (isSame) return;
  const focused = fields.contains(document.activeElement) && document.activeElement;
  fill(fields, labels);
  if (focused) (focused.isConnected ? focused : byId("picker-query")).focus();
}

const field = (name) => element("label", { "data-name": name }, name, element("select"));
