// The open review: keeps its three panes in step, and does what its buttons and keys ask.

import { announce } from "../shared/messages.js";
import { counted } from "../shared/wording.js";
import { ClaimPane } from "./claim-pane.js";
import { copyText } from "./clipboard.js";
import { focusedList, focusedRow, focusRow, isListed, neighbour, revealRow } from "./focus.js";
import { NotePane } from "./note-pane.js";
import { pickCode } from "./picker.js";
import { SuggestionsPane } from "./suggestions-pane.js";

/** The next in a ring, or the first if the item is not in it. */
const after = (item, ring) => ring[(ring.indexOf(item) + 1) % ring.length];

/** Shows the review, and gives its actions by name. Calls `changed` after each of them. */
export function openDesk(review, changed) {
  let selected;
  let shownSpan;
  const rowActions = { select, goTo, toggle, move, swap, reveal };
  const note = new NotePane(review, (codes) => goTo("suggestions", after(selected, codes)));
  const panes = [note, new SuggestionsPane(review, rowActions), new ClaimPane(review, rowActions)];

  function update() {
    for (const pane of panes) pane.update(selected);
    changed();
  }

  function reveal(span) {
    shownSpan = span;
    note.reveal(span);
  }

  function select(code) {
    selected = code;
    update();
    reveal(review.entry(code)?.evidence[0]);
    revealRow("suggestions", code);
    revealRow("claim", code);
  }

  function goTo(list, code) {
    select(code);
    focusRow(list, code);
  }

  /** Makes a change. If that takes the focused row away, the focus goes to the row beside it. */
  function change(edit) {
    const [list, code] = [focusedList(), focusedRow()?.dataset.code];
    const nearby = [code, neighbour(list, code, 1), neighbour(list, code, -1)];
    edit();
    if (!review.entry(selected)) selected = neighbour("suggestions", selected, -1);
    update();
    if (!code || focusedRow()) return;
    const left = nearby.find((other) => isListed(list, other));
    goTo(left ? list : "suggestions", left ?? selected);
  }

  function decide(code, decision) {
    change(() => review.decide([code], decision));
    announce(`${code} ${decision}.`);
  }

  function toggle(code, decision) {
    decide(code, review.decision(code) === decision ? "undecided" : decision);
  }

  function decideAndGoOn(code, decision) {
    const list = focusedList();
    decide(code, decision);
    if (list === "suggestions") goTo(list, neighbour(list, code, 1) ?? code);
  }

  function move(code, steps) {
    if (review.decision(code) !== "accepted") return announce(`Accept ${code} before you move it.`);
    change(() => review.move(code, steps));
    const entry = review.entry(code);
    const peers = review.accepted(entry.kind);
    announce(`${code} is ${entry.kind} ${peers.indexOf(entry) + 1} of ${peers.length}.`);
    revealRow("claim", code);
  }

  async function swap(code) {
    const list = focusedList();
    const found = await pickCode(review, review.entry(code));
    if (!found) return;
    review.swap(code, found);
    goTo(list, found.code);
    announce(`${code} swapped for ${found.code}.`);
  }

  async function search() {
    const found = await pickCode(review);
    if (!found) return;
    review.add(found);
    goTo("suggestions", found.code);
    announce(`${found.code} accepted.`);
  }

  function step(steps) {
    const list = focusedList();
    const next = neighbour(list, focusedRow()?.dataset.code ?? selected, steps);
    if (next) goTo(list, next);
  }

  function enter(list) {
    const code = isListed(list, selected) ? selected : neighbour(list, selected, 1);
    if (code) goTo(list, code);
  }

  function nextWaiting() {
    const codes = review.waiting.map(({ code }) => code);
    if (codes.length === 0) return announce("Every recommended code is decided.");
    goTo("suggestions", after(selected, codes));
  }

  function nextEvidence(code) {
    const { evidence } = review.entry(code);
    if (evidence.length === 0) return announce(`${code} has no evidence in the note.`);
    const span = after(shownSpan, evidence);
    select(code);
    reveal(span);
    announce(`Evidence ${evidence.indexOf(span) + 1} of ${evidence.length}: ${span.text}`);
  }

  function acceptRest() {
    const codes = review.waiting.map(({ code }) => code);
    change(() => review.decide(codes, "accepted"));
    announce(`${counted(codes.length, "recommended code")} accepted.`);
  }

  function undo() {
    announce(review.canUndo ? "Undone." : "There is nothing to undo.");
    change(() => review.undo());
  }

  async function copy() {
    const codes = review.claim.map(({ code }) => code);
    if (codes.length === 0) return announce("Accept a code first.");
    const copied = await copyText(codes.join(", "));
    announce(`${copied ? "Copied" : "The browser refused to copy"}: ${codes.join(", ")}`);
  }

  /** An action on the code that has the focus, or else on the selected one. */
  const onCode =
    (action, ...rest) =>
    () => {
      const code = focusedRow()?.dataset.code ?? selected;
      if (code) action(code, ...rest);
    };

  goTo("suggestions", neighbour("suggestions", null, 1) ?? review.entries[0]?.code);
  scrollTo(0, 0);
  return {
    next: () => step(1),
    previous: () => step(-1),
    toSuggestions: () => enter("suggestions"),
    toClaim: () => enter("claim"),
    accept: onCode(decideAndGoOn, "accepted"),
    reject: onCode(decideAndGoOn, "rejected"),
    swap: onCode(swap),
    evidence: onCode(nextEvidence),
    moveUp: onCode(move, -1),
    moveDown: onCode(move, 1),
    putFirst: onCode(move, -Infinity),
    nextWaiting,
    acceptRest,
    search,
    undo,
    copy,
  };
}
