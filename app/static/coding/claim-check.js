// Has the final codes checked as they change. It knows nothing of the page.

import { postJson } from "../shared/api.js";
import { Latest } from "../shared/latest.js";

const OF_THE_TEXT = ["unsupported", "more_specific", "missed"];
const CODES_PAUSE_MS = 250;
// Reading a stay again takes the service seconds, so the codes' own findings don't wait for it.
const TEXT_PAUSE_MS = 800;

export class ClaimCheck {
  #review;
  #changed;
  #ofCodes;
  #ofText;
  #lookedUp = new Set();

  constructor(review, changed) {
    this.#review = review;
    this.#changed = changed;
    this.#ofCodes = new Latest(CODES_PAUSE_MS, changed);
    this.#ofText = new Latest(TEXT_PAUSE_MS, changed);
  }

  /** Sends nothing unless the claim has changed. */
  refresh() {
    const { claim, entries } = this.#review;
    const body = this.#body;
    this.#ofCodes.ask(claim.length ? JSON.stringify(body) : null, (wait) =>
      postJson("check-codes", body, wait),
    );
    // The text has nothing to say against the very codes that were recommended from it.
    const differs = claim.some((e) => !e.recommended) || entries.some((e) => this.#isRefused(e));
    const codes = claim.map(({ code }) => code).sort();
    this.#ofText.ask(claim.length && differs ? codes.join() : null, (wait) =>
      this.#againstText(body, wait),
    );
    this.#lookUpExemptions();
  }

  retry() {
    for (const question of [this.#ofCodes, this.#ofText]) if (question.error) question.stop();
    this.#lookedUp.clear();
    this.#changed();
  }

  stop() {
    this.#ofCodes.stop();
    this.#ofText.stop();
    this.#changed = () => {};
  }

  get isPending() {
    return this.#ofCodes.isPending || this.#ofText.isPending;
  }

  get error() {
    return this.#ofCodes.error ?? this.#ofText.error;
  }

  get impact() {
    return this.#ofCodes.answer?.impact ?? null;
  }

  /** Whether `impact` is still that of an earlier claim. */
  get isStale() {
    return this.#ofCodes.isPending;
  }

  /** A recommended code is not missed while it still waits for its decision. */
  get findings() {
    const review = this.#review;
    const stands = ({ kind, codes }) =>
      kind === "missed"
        ? this.#isRefused(review.entry(codes[0]))
        : codes.length === 0 || codes.some((code) => review.decision(code) === "accepted");
    const all = [...(this.#ofCodes.answer?.findings ?? []), ...(this.#ofText.answer ?? [])];
    return all.filter(stands);
  }

  #isRefused(entry) {
    return Boolean(entry?.recommended) && this.#review.decision(entry.code) === "rejected";
  }

  get #body() {
    const review = this.#review;
    const { code_system, date, setting, patient } = review.reply;
    const codes = (kind) => review.accepted(kind).map(({ code }) => code);
    const indicators = codes("diagnosis").map((code) => [code, review.poa(code)]);
    return {
      ...{ code_system, date, setting, patient },
      diagnoses: codes("diagnosis"),
      procedures: codes("procedure"),
      poa: Object.fromEntries(indicators.filter(([, poa]) => poa)),
      discharge_status: review.dischargeStatus,
    };
  }

  /** The text that was read is sent, and not the files, which may be a thousand times its size. */
  async #againstText(body, wait) {
    const { documents, stay } = this.#review;
    const sent = documents.filter(({ used }) => used);
    const source = stay
      ? { documents: sent.map(({ type, date, text }) => ({ type, date, text })) }
      : { text: documents[0].text };
    const { findings } = await postJson("check-codes", { ...body, ...source }, wait);
    for (const span of stay ? findings.flatMap(({ evidence }) => evidence) : []) {
      span.document = documents.indexOf(sent[span.document]);
    }
    return findings.filter(({ kind }) => OF_THE_TEXT.includes(kind));
  }

  /** A reply has POA only for its recommended codes. */
  #lookUpExemptions() {
    const review = this.#review;
    for (const { code, poa } of review.hasPoa ? review.accepted("diagnosis") : []) {
      if (poa || this.#lookedUp.has(code)) continue;
      this.#lookedUp.add(code);
      const note = ({ poa_exempt }) => poa_exempt && review.exempt.add(code) && this.#changed();
      // If it fails, the coder is merely asked for an indicator that is not needed.
      review.book.describe(code).then(note, () => {});
    }
  }
}
