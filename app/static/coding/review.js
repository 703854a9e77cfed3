// One note, its suggestions and the coder's decisions. It knows nothing of the page.

export class Review {
  // Replaced and never changed, so that undoing is a step back through `#history`.
  #state = { accepted: [], rejected: [], added: [], reordered: false };
  #history = [];
  #suggested;
  #suggestedOrder;

  /** `earlier` is the review of the same note before an edit. Its decisions are kept. */
  constructor({ id, patientId, text, reply }, earlier) {
    Object.assign(this, { id, patientId, text, reply, opened: false });
    this.#suggested = ["frequent", "few_zero_shot", "set_aside"].flatMap((list) =>
      reply[list].map((entry) => ({ ...entry, list })),
    );
    const { principal, secondary, procedures } = reply.sequence;
    this.#suggestedOrder = [principal, ...secondary, ...procedures];
    if (earlier) {
      const dropped = earlier.claim.filter(({ code }) => !this.entry(code));
      this.#state = { ...earlier.#state, added: dropped.map((entry) => asAdded(entry)) };
    }
  }

  get entries() {
    return [...this.#suggested, ...this.#state.added];
  }

  entry(code) {
    return this.entries.find((entry) => entry.code === code);
  }

  decision(code) {
    if (this.#state.accepted.includes(code)) return "accepted";
    return this.#state.rejected.includes(code) ? "rejected" : "undecided";
  }

  /** The recommended codes that still need a decision. */
  get waiting() {
    return this.entries.filter((e) => e.recommended && this.decision(e.code) === "undecided");
  }

  /** The accepted codes of one kind, in the coder's order. */
  accepted(kind) {
    return this.#state.accepted.map((code) => this.entry(code)).filter((e) => e.kind === kind);
  }

  get claim() {
    return [...this.accepted("diagnosis"), ...this.accepted("procedure")];
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  undo() {
    this.#state = this.#history.pop() ?? this.#state;
  }

  decide(codes, decision) {
    const changed = codes.filter((code) => this.decision(code) !== decision);
    if (changed.length === 0) return;
    const accepted = this.#state.accepted.filter((code) => !changed.includes(code));
    const rejected = this.#state.rejected.filter((code) => !changed.includes(code));
    if (decision === "rejected") rejected.push(...changed);
    if (decision === "accepted") {
      for (const code of changed) accepted.splice(this.#placeFor(code, accepted), 0, code);
    }
    this.#change({ accepted, rejected });
  }

  /** Accepts a code that was found by search. */
  add(found) {
    const added = this.#addedWith(found);
    this.decide([found.code], "accepted");
    this.#state = { ...this.#state, added };
  }

  /** The new code takes the old one's place and, if it has none of its own, its evidence. */
  swap(code, found) {
    const accepted = this.#state.accepted.filter((other) => other !== found.code);
    const wasAccepted = accepted.includes(code);
    const place = wasAccepted ? accepted.indexOf(code) : this.#placeFor(code, accepted);
    accepted.splice(place, wasAccepted ? 1 : 0, found.code);
    const rejected = [...this.#state.rejected.filter((other) => other !== found.code), code];
    this.#change({ accepted, rejected, added: this.#addedWith(found, this.entry(code)) });
    this.#suggestedOrder = this.#suggestedOrder.flatMap((c) => (c === code ? [c, found.code] : c));
  }

  /** Moves an accepted code among those of its kind. Whether it had anywhere to go. */
  move(code, steps) {
    const peers = this.accepted(this.entry(code).kind).map((entry) => entry.code);
    const from = peers.indexOf(code);
    const to = Math.max(0, Math.min(peers.length - 1, from + steps));
    if (from < 0 || from === to) return false;
    peers.splice(to, 0, ...peers.splice(from, 1));
    const others = this.#state.accepted.filter((other) => !peers.includes(other));
    this.#change({ accepted: [...peers, ...others], reordered: true });
    return true;
  }

  /** Where the service would put it, until the coder has chosen an order. After that, last. */
  #placeFor(code, accepted) {
    const rank = (c) => this.#suggestedOrder.indexOf(c) + 1 || Infinity;
    const place = accepted.findIndex((other) => rank(other) > rank(code));
    return place < 0 || this.#state.reordered ? accepted.length : place;
  }

  #addedWith(found, replaced) {
    const { added } = this.#state;
    return this.entry(found.code) ? added : [...added, asAdded(found, replaced)];
  }

  #change(changes) {
    this.#history.push(this.#state);
    this.#state = { ...this.#state, ...changes };
  }
}

function asAdded({ code, kind, title }, replaced) {
  const evidence = replaced?.evidence ?? [];
  return { code, kind, title, list: "added", evidence, replaces: replaced?.code };
}
