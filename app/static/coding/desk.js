// The open review: keeps its three panes in step, and does what its buttons and keys ask.

import { byId } from "../shared/dom.js";
import { announce } from "../shared/messages.js";
import { counted } from "../shared/wording.js";
import { claimActions } from "./claim-actions.js";
import { ClaimCheck } from "./claim-check.js";
import { ClaimPane } from "./claim-pane.js";
import { ClaimSummary } from "./claim-summary.js";
import { copyText } from "./clipboard.js";
import {
  after,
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
import { showQueries } from "./queries.js";
import { SuggestionsPane } from "./suggestions-pane.js";

/** Shows the review, and gives its actions by name. Calls `changed` after each of them. */
export function openDesk(review, changed) {
  let selected;
  let shownSpan;
  const principal = () => review.accepted("diagnosis")[0]?.code;
  let reportedPrincipal = principal();
  const keep = (code) => decide(code, "accepted");
  let isOpen = true;
  const check = new ClaimCheck(review, update);
  const ofClaim = claimActions(review, check, { change, report, goTo, selected: () => selected });
  const actions = {
    ...{ select, goTo, toggle, keep, move, lead, swap, search, acceptCode, reveal },
    ...ofClaim,
  };
  const note = new NotePane(review, (codes, at) => goTo("suggestions", after(selected, codes), at));
  const suggestions = new SuggestionsPane(review, actions);
  const claim = [new ClaimPane(review, check, actions), new ClaimSummary(review, check, actions)];

  /** The note is left alone, since the coder may be selecting words in it when a check ends. */
  function update() {
    check.refresh();
    for (const pane of claim) pane.update(selected);
    byId("show-queries").hidden = review.queries.length === 0;
    byId("show-queries").textContent = `Queries (${review.queries.length})`;
    changed();
  }

  function updateAll() {
    note.update(selected);
    suggestions.update(selected);
    update();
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

  function select(code, span = review.entry(code)?.evidence[0]) {
    selected = code;
    updateAll();
    reveal(span);
    revealRow("suggestions", code);
    revealRow("claim", code);
  }

  function goTo(list, code, span) {
    showList(list);
    select(code, span);
    focusRow(list, code);
  }

  /** Makes a change. If the focused row goes, the selected one or a neighbour takes the focus. */
  function change(edit) {
    const [list, code] = [focusedList(), focusedRow()?.dataset.code];
    const nearby = [selected, code, neighbour(list, code, 1), neighbour(list, code, -1)];
    edit();
    if (!review.entry(selected)) selected = neighbour("suggestions", selected, -1);
    updateAll();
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

  function lead(code) {
    const list = focusedList();
    review.lead(code);
    goTo(list, code);
    report(`${code} is first.`);
  }

  /** Accepts a code from the code book, in the place of `replaced` if there is one. */
  function take(found, replaced, list) {
    if (!found || !isOpen) return;
    if (replaced) review.swap(replaced, found);
    else review.add(found);
    goTo(list, found.code);
    report(replaced ? `${replaced} swapped for ${found.code}.` : `${found.code} accepted.`);
  }

  async function swap(code) {
    const list = focusedList();
    take(await pickCode(review, review.entry(code)), code, list);
  }

  async function search() {
    const list = focusedList();
    take(await pickCode(review), null, list);
  }

  async function acceptCode(code, replaced) {
    const failed = ({ message }) => announce(`${code} was not accepted. ${message}`);
    const found = review.entry(code) ?? (await review.book.describe(code).catch(failed));
    if (found?.billable === false) return announce(`${code} needs more characters. Search for it.`);
    // The coder may have moved on during the look-up.
    if (!replaced || review.decision(replaced) === "accepted") take(found, replaced, "claim");
  }

  function queries() {
    if (review.queries.length === 0) return announce("There is no query.");
    showQueries(review, (code, span) => goTo("suggestions", code, span));
  }

  function turn(step) {
    announce(review.stay ? note.turn(step) : "This note is a single document.");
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
    select(code, span);
    const where = review.stay ? `, in ${review.documents[span.document].name}` : "";
    announce(`Evidence ${evidence.indexOf(span) + 1} of ${evidence.length}${where}: ${span.text}`);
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
    poa: onCode(ofClaim.nextPoa),
    nextFinding: ofClaim.nextFinding,
    queries,
    nextDocument: () => turn(1),
    previousDocument: () => turn(-1),
    undo,
    copy,
    close() {
      isOpen = false;
      check.stop();
    },
  };
}
