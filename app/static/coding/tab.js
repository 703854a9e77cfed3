// The coding tab: moves between the form, with the sitting's notes, and the review of one note.

import { byId } from "../shared/dom.js";
import { announce, showErrors } from "../shared/messages.js";
import { counted } from "../shared/wording.js";
import { openDesk } from "./desk.js";
import { showHeading } from "./heading.js";
import { bindKeys } from "./keys.js";
import { NoteForm } from "./note-form.js";
import { Sitting } from "./sitting.js";
import { showSavedState, showSitting } from "./sitting-list.js";

export function startCoding() {
  const sitting = new Sitting();
  const form = new NoteForm({ coded, cancelled: open });
  const unopened = () => sitting.reviews.find((review) => !review.opened);
  let current = null;
  let deskActions = {};

  function coded(notes, earlier) {
    const [first] = notes.map((note) => sitting.add(note, earlier));
    if (first) open(first);
  }

  function open(review) {
    current = review;
    review.opened = true;
    byId("start").hidden = true;
    byId("review").hidden = false;
    byId("all-notes").hidden = !unopened();
    byId("picker").close();
    showHeading(review);
    deskActions = openDesk(review, () => showSavedState(sitting));
    const warnings = review.reply.warnings.length;
    const warned = warnings ? ` ${counted(warnings, "warning")}.` : "";
    announce(`${counted(review.waiting.length, "recommended code")} to decide.${warned}`);
  }

  function showForm() {
    byId("review").hidden = true;
    byId("start").hidden = false;
    showSitting(sitting, { open, remove });
    showErrors(byId("coding-errors"), []);
    announce("");
    scrollTo(0, 0);
    form.focus();
  }

  function remove(review) {
    const question = "This note's codes have not been downloaded. Remove it?";
    if (sitting.isUnsaved(review) && !confirm(question)) return;
    sitting.remove(review);
    showForm();
    announce("The note was removed.");
  }

  function download() {
    const { trainable, reviews } = sitting;
    if (trainable.length === 0) return announce("Accept a diagnosis first.");
    sitting.download();
    showSavedState(sitting);
    const unfinished = trainable.filter(({ waiting }) => waiting.length).length;
    const leftOut = reviews.length - trainable.length;
    const report = [
      `Downloaded ${counted(trainable.length, "note")}.`,
      unfinished && `${unfinished} had recommended codes still to decide.`,
      leftOut && `Left out ${leftOut} with no accepted diagnosis.`,
    ];
    announce(report.filter(Boolean).join(" "));
  }

  const actions = {
    download,
    allNotes: showForm,
    nextNote: () => (unopened() ? open(unopened()) : showForm()),
    edit: () => form.edit(current) && showForm(),
    help: () => byId("keys").showModal(),
  };
  const act = (name) => (actions[name] ?? deskActions[name])();
  bindKeys(act);
  for (const button of document.querySelectorAll("[data-action]")) {
    button.addEventListener("click", () => act(button.dataset.action));
  }
  showForm();

  return {
    codeFiles: (files) => form.codeFiles(files),
    hasUnsavedWork: () => sitting.unsaved.length > 0 || form.hasText,
  };
}
