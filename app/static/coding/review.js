// One note or stay, its suggestions and the coder's decisions. It knows nothing of the page.

import { CodeBook } from "./code-book.js";
import { bareEntry, entriesOf, revisedEntries, weakening } from "./suggestions.js";
import { HOME } from "./ub04.js";

const without = (codes, ...unwanted) => codes.filter((code) => !unwanted.includes(code));

export class Review {
  opened = false;
  exempt = new Set(); // From POA reporting, among the codes that the reply gave no indicator.
  // Replaced and never changed, so that undoing is a step back through `#history`.
  #state = {
    accepted: [],
    rejected: [],
    added: [], // Entries for the codes that were found by search.
    swaps: {}, // By new code: the one that it `replaces`, and the `origin` of a chain of swaps.
    grounds: {}, // By accepted code: the entry that bore it out when it was accepted.
    ordered: [], // The kinds of code whose order is the coder's own.
    poa: {}, // By code: the indicators that the coder has set.
    dischargeStatus: HOME,
  };
  #history = [];
  #suggested;
  #entries;

  /** `note` is `{ id, patientId, documents, reply, stay, isExample }`. */
  constructor(note) {
    Object.assign(this, note);
    this.book = new CodeBook(note.reply);
    this.#suggested = entriesOf(note.reply);
    this.#setState(this.#state);
  }

  /** Takes the note as it was coded again. Every decision stays, and can still be undone. */
  revise(note) {
    Object.assign(this, note);
    this.book = new CodeBook(note.reply);
    const needed = [...this.#history, this.#state].flatMap(({ accepted, swaps }) => [
      ...accepted,
      ...Object.values(swaps).map(({ origin }) => origin),
    ]);
    this.#suggested = revisedEntries(note.reply, this.#suggested, new Set(needed));
    this.#setState(this.#state);
  }

  get entries() {
    return [...this.#entries.values()];
  }

  entry(code) {
    return this.#entries.get(code);
  }

  decision(code) {
    if (this.#state.accepted.includes(code)) return "accepted";
    return this.#state.rejected.includes(code) ? "rejected" : "undecided";
  }

  /** How an edit has undermined an accepted code, until the coder accepts it again. */
  doubt(code) {
    if (this.decision(code) !== "accepted") return null;
    return weakening(this.#state.grounds[code], this.#support(code));
  }

  /** The recommended codes that still need a decision. */
  get waiting() {
    return this.entries.filter((e) => e.recommended && this.decision(e.code) === "undecided");
  }

  get doubted() {
    return this.claim.filter(({ code }) => this.doubt(code));
  }

  /** The accepted codes of one kind, in the coder's order. */
  accepted(kind) {
    return this.#state.accepted.map((code) => this.entry(code)).filter((e) => e.kind === kind);
  }

  get claim() {
    return [...this.accepted("diagnosis"), ...this.accepted("procedure")];
  }

  /** Whether a code accepted later will leave the order of this kind alone. */
  isOrdered(kind) {
    return this.#state.ordered.includes(kind);
  }

  /** The code that a chain of swaps began with. */
  originOf(code) {
    return this.#state.swaps[code]?.origin;
  }

  /** Those that are still open: a swap rejects the vague code. */
  get queries() {
    return this.reply.queries.filter(({ code }) => this.decision(code) !== "rejected");
  }

  /** Whether the claim has POA indicators, a discharge status and a DRG. */
  get hasPoa() {
    return this.reply.code_system === "icd10cm" && this.reply.setting === "inpatient";
  }

  /** The coder's word, else the service's for this code or the one that it replaced, else null. */
  poa(code) {
    if (!this.hasPoa) return null;
    const own = this.entry(code).poa;
    if (own === "exempt" || this.exempt.has(code)) return "exempt";
    const inherited = this.entry(this.originOf(code))?.poa;
    return this.#state.poa[code] ?? own ?? (inherited === "exempt" ? null : inherited) ?? null;
  }

  setPoa(code, indicator) {
    this.#change({ poa: { ...this.#state.poa, [code]: indicator } });
  }

  get dischargeStatus() {
    return this.#state.dischargeStatus;
  }

  setDischargeStatus(dischargeStatus) {
    this.#change({ dischargeStatus });
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  undo() {
    this.#setState(this.#history.pop() ?? this.#state);
  }

  decide(codes, decision) {
    const changed = codes.filter((code) => this.decision(code) !== decision);
    const kept = decision === "accepted" ? codes.filter((code) => this.doubt(code)) : [];
    if (changed.length + kept.length === 0) return;
    const accepted = without(this.#state.accepted, ...changed);
    const rejected = without(this.#state.rejected, ...changed);
    if (decision === "rejected") rejected.push(...changed);
    if (decision === "accepted") {
      for (const code of changed) accepted.splice(this.#placeFor(code, accepted), 0, code);
    }
    this.#change({ accepted, rejected });
    this.#noteGrounds([...changed, ...kept]);
  }

  /** Accepts a code that was found by search. */
  add(found) {
    if (this.entry(found.code)) return this.decide([found.code], "accepted");
    const accepted = [...this.#state.accepted, found.code];
    const rejected = without(this.#state.rejected, found.code);
    this.#change({ accepted, rejected, added: this.#addedWith(found) });
    this.#noteGrounds([found.code]);
  }

  /** The new code takes the old one's place and POA and, if it has none of its own, its evidence. */
  swap(code, found) {
    const { swaps, poa } = this.#state;
    const accepted = [...this.#state.accepted];
    if (!accepted.includes(code)) accepted.splice(this.#placeFor(code, accepted), 0, code);
    const origin = swaps[code]?.origin ?? code;
    this.#change({
      // A code that was accepted already keeps the earlier of the two places.
      accepted: [...new Set(accepted.map((other) => (other === code ? found.code : other)))],
      rejected: [...without(this.#state.rejected, found.code), code],
      added: this.#addedWith(found),
      swaps: { ...swaps, [found.code]: { replaces: code, origin } },
      poa: { ...poa, [found.code]: poa[code] ?? poa[found.code] },
    });
    this.#noteGrounds([found.code]);
  }

  /** Moves an accepted code among those of its kind. Moving the first one up holds it there. */
  move(code, steps) {
    const { kind } = this.entry(code);
    const peers = this.accepted(kind).map((entry) => entry.code);
    const from = peers.indexOf(code);
    const to = Math.max(0, Math.min(peers.length - 1, from + steps));
    if (from === to && (steps > 0 || this.isOrdered(kind))) return;
    peers.splice(to, 0, ...peers.splice(from, 1));
    const accepted = [...peers, ...without(this.#state.accepted, ...peers)];
    this.#change({ accepted, ordered: [...without(this.#state.ordered, kind), kind] });
  }

  /** Accepts a diagnosis and puts it first, as one step to undo. */
  lead(code) {
    const steps = this.#history.length + 1;
    this.decide([code], "accepted");
    this.move(code, -Infinity);
    this.#history.splice(steps);
  }

  /** Where the service would put it, until the coder has chosen an order. After that, last. */
  #placeFor(code, accepted) {
    const { kind } = this.entry(code);
    const { principal, secondary, procedures } = this.reply.sequence;
    const order = [principal, ...secondary, ...procedures];
    const rank = (c) => order.indexOf(c) + 1 || Infinity;
    const swappedRank = (c) => Math.min(rank(c), rank(this.#state.swaps[c]?.origin));
    const isLater = (c) => this.entry(c).kind === kind && swappedRank(c) > swappedRank(code);
    const place = accepted.findIndex(isLater);
    return place < 0 || this.isOrdered(kind) ? accepted.length : place;
  }

  /** The entry that bears a code out: its own, or that of the code that it was swapped for. */
  #support(code) {
    const own = this.#suggested.get(code);
    if (own?.evidence.length) return own;
    return this.#suggested.get(this.#state.swaps[code]?.origin) ?? own ?? this.entry(code);
  }

  #noteGrounds(codes) {
    const grounds = Object.fromEntries(codes.map((code) => [code, this.#support(code)]));
    this.#state = { ...this.#state, grounds: { ...this.#state.grounds, ...grounds } };
  }

  #addedWith(found) {
    const { added } = this.#state;
    return this.entry(found.code) ? added : [...added, bareEntry(found, "added")];
  }

  #change(changes) {
    this.#history.push(this.#state);
    this.#setState({ ...this.#state, ...changes });
  }

  #setState(state) {
    this.#state = state;
    this.#entries = new Map(this.#suggested);
    for (const entry of state.added) {
      if (!this.#entries.has(entry.code)) this.#entries.set(entry.code, entry);
    }
    for (const [code, { replaces }] of Object.entries(state.swaps)) {
      if (!this.entry(code)) continue;
      const { evidence } = this.#support(code);
      this.#entries.set(code, { ...this.entry(code), replaces, evidence });
    }
  }
}
