// The coding tab: moves between the form, with the sitting's notes, and the review of one note.

import { byId } from "../shared/dom.js";
import { announce, showErrors } from "../shared/messages.js";
import { counted } from "../shared/wording.js";
import { openDesk } from "./desk.js";
import { showHeading } from "./heading.js";
import { bindKeys } from "./keys.js";
import { NoteForm } from "./note-form.js";
import { Sitting, whyLeftOut } from "./sitting.js";
import { showSavedState, showSitting } from "./sitting-list.js";

export function startCoding() {
  const sitting = new Sitting();
  const form = new NoteForm({ coded, edited, cancelled: open });
  const unopened = () => sitting.reviews.find((review) => !review.opened);
  let current = null;
  let deskActions = {};

  function coded({ notes, failures, files = [], remark }) {
    const [first] = notes.map((note) => sitting.add(note));
    if (files.length) sitting.noteFailures(failures, files);
    showSitting(sitting, { open, remove });
    if (first) open(first, remark);
  }

  function edited(review, note) {
    open(sitting.revise(review, note));
  }

  function open(review, remark) {
    deskActions.close?.();
    current = review;
    review.opened = true;
    byId("start").hidden = true;
    byId("review").hidden = false;
    byId("all-notes").hidden = !unopened();
    byId("picker").close();
    byId("queries").close();
    showHeading(review);
    deskActions = openDesk(review, () => showSavedState(sitting));
    const { waiting, doubted, reply } = review;
    report(
      `${counted(waiting.length, "recommended code")} to decide.`,
      doubted.length && `${counted(doubted.length, "accepted code")} to check after the edit.`,
      reply.warnings.length && `${counted(reply.warnings.length, "warning")}.`,
      remark,
    );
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

  function remove(item) {
    const question = "This note has not been downloaded. Remove it?";
    if (sitting.unsaved.includes(item) && !confirm(question)) return;
    sitting.remove(item);
    showForm();
    announce("Removed.");
  }

  function download() {
    const { finished, reviews } = sitting;
    if (finished.length === 0) {
      const why = !byId("review").hidden && `${whyLeftOut(current)}.`;
      return report("No note of your own is finished.", why);
    }
    const names = sitting.download().join(" and ");
    showSavedState(sitting);
    const examples = reviews.filter(({ isExample }) => isExample).length;
    const unfinished = reviews.length - finished.length - examples;
    report(
      `Check that the browser saved ${names}, with ${counted(finished.length, "note")}.`,
      unfinished && `Left out ${counted(unfinished, "unfinished note")}.`,
      examples && `Left out ${counted(examples, "example")}.`,
    );
  }

  function confirmDownload() {
    if (!sitting.awaitsConfirmation) return;
    sitting.confirmDownload();
    // The button that has the focus is about to go.
    document.activeElement.closest(".actions")?.querySelector("[data-action=download]")?.focus();
    showSavedState(sitting);
    announce("Marked as saved.");
  }

  const actions = {
    download,
    confirmDownload,
    allNotes: showForm,
    nextNote: () => (unopened() ? open(unopened()) : showForm()),
    edit: () => form.edit(current) && showForm(),
    help: () => byId("keys").showModal(),
  };
  const act = (name) => (actions[name] ?? deskActions[name])?.();
  bindKeys(act);
  for (const button of document.querySelectorAll("[data-action]")) {
    button.addEventListener("click", () => act(button.dataset.action));
  }
  showForm();

  return {
    codeFiles: (files) => form.codeFiles(files),
    hasUnsavedWork: () => sitting.unsaved.length > 0 || form.hasUnsentWork,
  };
}

const report = (...sentences) => announce(sentences.filter(Boolean).join(" "));
