// Shows the sitting's notes, and whether any work is still to be downloaded.

import { byId, element, fill, setAvailable } from "../shared/dom.js";
import { counted } from "../shared/wording.js";
import { isTrainable } from "./sitting.js";

export function showSitting(sitting, { open, remove }) {
  const row = (review) =>
    element(
      "li",
      {},
      element(
        "button.bare",
        { onclick: () => open(review) },
        element("strong", {}, review.id),
        element("span.quiet", {}, progress(review)),
      ),
      element(
        "button.small",
        { "aria-label": `Remove ${review.id}`, onclick: () => remove(review) },
        "Remove",
      ),
    );
  fill(byId("sitting"), sitting.reviews.map(row));
  byId("sitting-empty").hidden = sitting.reviews.length > 0;
  byId("sitting-actions").hidden = sitting.reviews.length === 0;
  showSavedState(sitting);
}

export function showSavedState({ trainable, unsaved }) {
  for (const button of document.querySelectorAll("[data-action=download]")) {
    const notes = trainable.length ? counted(trainable.length, "note") : "";
    button.textContent = `Download ${notes}`.trim();
    setAvailable(button, trainable.length > 0);
  }
  for (const state of document.querySelectorAll(".saved-state")) {
    const saved = trainable.length ? "All downloaded" : "";
    state.textContent = unsaved.length ? `${unsaved.length} not downloaded` : saved;
    state.classList.toggle("unsaved", unsaved.length > 0);
  }
}

function progress(review) {
  if (!isTrainable(review)) return "No diagnosis accepted, so not in the download";
  const { claim, waiting } = review;
  const undecided = waiting.length ? `, ${waiting.length} still to decide` : "";
  return `${counted(claim.length, "code")}${undecided}`;
}
