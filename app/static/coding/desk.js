// The open review: keeps its three panes in step, and does what its buttons and keys ask.

import { byId } from "../shared/dom.js";
import { announce } from "../shared/messages.js";
import { counted } from "../shared/wording.js";
import { ClaimPane } from "./claim-pane.js";
import { copyText } from "./clipboard.js";
import {
  focusedList,
  focusedRow,
  focusRow,
  isListed,
  neighbour,
  revealRow,
  showList,
} from "./focus.js";
import { NotePane } from "./note-pane.js";
import { pickCode } from "./picker.js";
import { SuggestionsPane } from "./suggestions-pane.js";

/** The next in a ring, or the first if the item is not in it. */
const after = (item, ring) => ring[(ring.indexOf(item) + 1) % ring.length];

/** Shows the review, and gives its actions by name. Calls `changed` after each of them. */
export function openDesk(review, changed) {
  let selected;
  let shownSpan;
  const principal = () => review.accepted("diagnosis")[0]?.code;
  let reportedPrincipal = principal();
  const keep = (code) => decide(code, "accepted");
  const rowActions = { select, goTo, toggle, keep, move, swap, reveal };
  const note = new NotePane(review, (codes) => goTo("suggestions", after(selected, codes)));
  const panes = [note, new SuggestionsPane(review, rowActions), new ClaimPane(review, rowActions)];

  function update() {
    for (const pane of panes) pane.update(selected);
    changed();
  }

  /** Any change may bring another principal diagnosis, and that must never go unsaid. */
  function report(message) {
    const isNew = principal() && principal() !== reportedPrincipal;
    announce(isNew ? `${message} The principal diagnosis is now ${principal()}.` : message);
    reportedPrincipal = principal();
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
    showList(list);
    select(code);
    focusRow(list, code);
  }

  /** Makes a change. If the focused row goes, the selected one or a neighbour takes the focus. */
  function change(edit) {
    const [list, code] = [focusedList(), focusedRow()?.dataset.code];
    const nearby = [selected, code, neighbour(list, code, 1), neighbour(list, code, -1)];
    edit();
    if (!review.entry(selected)) selected = neighbour("suggestions", selected, -1);
    update();
    if (!code || focusedRow()) return;
    const left = nearby.find((other) => isListed(list, other));
    goTo(left ? list : "suggestions", left ?? selected);
  }

  function decide(code, decision) {
    change(() => review.decide([code], decision));
    report(`${code} ${decision}.`);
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
    report(`${code} is ${entry.kind} ${peers.indexOf(entry) + 1} of ${peers.length}.`);
    select(code);
  }

  async function swap(code) {
    const list = focusedList();
    const found = await pickCode(review, review.entry(code));
    if (!found) return;
    review.swap(code, found);
    goTo(list, found.code);
    report(`${code} swapped for ${found.code}.`);
  }

  async function search() {
    const found = await pickCode(review);
    if (!found) return;
    review.add(found);
    goTo("suggestions", found.code);
    report(`${found.code} accepted.`);
  }

  function step(steps) {
    const list = focusedList();
    const next = neighbour(list, selected, steps);
    if (next) goTo(list, next);
  }

  function enter(list) {
    const code = isListed(list, selected) ? selected : neighbour(list, selected, 1);
    if (code) goTo(list, code);
    else showList(list);
  }

  function nextWaiting() {
    const codes = [...review.waiting, ...review.doubted].map(({ code }) => code);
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

  function decideRest(decision) {
    const codes = review.waiting.map(({ code }) => code);
    change(() => review.decide(codes, decision));
    report(`${counted(codes.length, "recommended code")} ${decision}.`);
  }

  function undo() {
    if (!review.canUndo) return announce("There is nothing to undo.");
    change(() => review.undo());
    report("Undone.");
  }

  async function copy() {
    const codes = review.claim.map(({ code }) => code);
    if (codes.length === 0) return announce("Accept a code first.");
    const copied = await copyText(codes.join(", "));
    announce(`${copied ? "Copied" : "The browser refused to copy"}: ${codes.join(", ")}`);
  }

  /** Keys act on the selected code, even where a click has left the focus in another row. */
  const onCode =
    (action, ...rest) =>
    () => {
      if (selected) action(selected, ...rest);
    };

  // Not on any focus: at a mouse press, the rows would shift before its click had landed.
  byId("review").onkeyup = ({ key }) => {
    const code = key === "Tab" && focusedRow()?.dataset.code;
    if (code && code !== selected) select(code);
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
    acceptRest: () => decideRest("accepted"),
    rejectRest: () => decideRest("rejected"),
    search,
    undo,
    copy,
  };
}
