// A question that is asked again whenever it changes. Only the latest one is ever answered.

export class Latest {
  /** The last that came. While `isPending`, it is an earlier question's. */
  answer = null;
  error = null;
  isPending = false;
  #key = null;
  #stopper = new AbortController();
  #pause;
  #settled;

  /** A question must stand for `pause` milliseconds to be sent. */
  constructor(pause, settled) {
    this.#pause = pause;
    this.#settled = settled;
  }

  /** `key` tells one question from another, and null withdraws it. */
  ask(key, send) {
    if (key === this.#key) return;
    this.stop();
    this.#key = key;
    this.error = null;
    this.isPending = key !== null;
    if (key === null) this.answer = null;
    else this.#send(send, this.#stopper.signal);
  }

  /** After this, even the same question is sent anew. */
  stop() {
    this.#stopper.abort();
    this.#stopper = new AbortController();
    this.#key = undefined;
  }

  async #send(send, signal) {
    await new Promise((resolve) => setTimeout(resolve, this.#pause));
    if (signal.aborted) return;
    const outcome = await send({ signal }).then(
      (answer) => ({ answer, error: null }),
      (error) => ({ answer: null, error }),
    );
    if (signal.aborted) return;
    Object.assign(this, outcome, { isPending: false });
    this.#settled();
  }
}
