// Looks codes up in a review's own code system, as it stood on the review's date.

import { get, postJson } from "../shared/api.js";

export const MOST_RESULTS = 100;

export class CodeBook {
  #edition;
  #described = new Map();

  constructor({ code_system, date }) {
    // No date changes an ICD-9 code, so none goes into a URL.
    this.#edition = code_system === "icd9cm" ? { code_system } : { code_system, date };
  }

  async describe(code) {
    if (!this.#described.has(code)) {
      this.#described.set(code, await get(`codes/${encodeURIComponent(code)}`, this.#edition));
    }
    return this.#described.get(code);
  }

  /** Gives `{ choices, results }`. */
  relatives(code) {
    return get(`codes/${encodeURIComponent(code)}/relatives`, this.#edition);
  }

  /** In the body, since a proxy may log a URL. */
  async search(q, wait) {
    const body = { q, limit: MOST_RESULTS, ...this.#edition };
    return (await postJson("codes/search", body, wait)).results;
  }
}
