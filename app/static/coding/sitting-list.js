// Shows the sitting's notes and failed files, and whether any work is still to be downloaded.

import { byId, element, fill, setAvailable } from "../shared/dom.js";
import { counted } from "../shared/wording.js";
import { systemTitle } from "./code-systems.js";
import { whyLeftOut } from "./sitting.js";

export function showSitting(sitting, { open, remove }) {
  const { reviews, failures } = sitting;
  const removal = (item, name) =>
    element(
      "button.small",
      { "aria-label": `Remove ${name}`, onclick: () => remove(item) },
      "Remove",
    );
  const lines = (name, remark) => [element("strong", {}, name), element("span.quiet", {}, remark)];
  const note = (review) =>
    element(
      "li",
      {},
      element("button.bare", { onclick: () => open(review) }, lines(review.id, progress(review))),
      removal(review, review.id),
    );
  const failed = (failure) =>
    element(
      "li.failed",
      {},
      element("div", {}, lines(failure.name, `Not coded. ${failure.message}`)),
      removal(failure, failure.name),
    );
  fill(byId("sitting"), reviews.map(note), failures.map(failed));
  byId("sitting-empty").hidden = reviews.length + failures.length > 0;
  byId("sitting-actions").hidden = reviews.length === 0;
  showSavedState(sitting);
}

export function showSavedState({ finished, unsaved, awaitsConfirmation }) {
  const all = (selector) => document.querySelectorAll(selector);
  for (const button of all("[data-action=download]")) {
    const notes = finished.length ? counted(finished.length, "note") : "";
    button.textContent = `Download ${notes}`.trim();
    setAvailable(button, finished.length > 0);
  }
  for (const button of all("[data-action=confirmDownload]")) button.hidden = !awaitsConfirmation;
  const saved = finished.length ? "All downloaded" : "";
  const words = unsaved.length ? `${unsaved.length} not downloaded` : saved;
  for (const state of all(".saved-state")) {
    state.textContent = awaitsConfirmation ? "Was the file saved?" : words;
    state.classList.toggle("unsaved", unsaved.length > 0);
  }
}

function progress(review) {
  const why = whyLeftOut(review);
  const parts = [
    systemTitle(review.reply.code_system),
    review.stay && counted(review.documents.length, "document"),
    why ? `${why}, so not in the download` : counted(review.claim.length, "code"),
  ];
  return parts.filter(Boolean).join(" · ");
}
