// Calls to the service. Every failure is an Error whose message is fit to show.

import { askForKey, authorization } from "./api-key.js";

// Relative, so that the page works under a proxy's path prefix.
const ROOT = new URL("../../", import.meta.url);
const MOST_RETRIES = 3;
const LONGEST_PAUSE_SECONDS = 10;
// By default the service gives up after 60, and says so.
const PATIENCE_SECONDS = 90;

/** A failure that any further call would share: no key, no answer, or the user's own stop. */
export class Halt extends Error {}

// `wait` is optional: `{ signal, retrying }`, as `whileBusy` gives it. With `quietly`, no key is
// asked for.
export const get = (path, query, wait) => call(path, query, {}, wait);

export const postJson = (path, body, wait) =>
  post(path, {}, "application/json", JSON.stringify(body), wait);

export const post = (path, query, type, body, wait) =>
  call(path, query, { method: "POST", headers: { "Content-Type": type }, body }, wait);

async function call(path, query, request, { signal, retrying, quietly } = {}) {
  const url = new URL(path, ROOT);
  url.search = new URLSearchParams(query);
  for (let retries = 0; ;) {
    const { status, headers, ok, body } = await send(url, request, signal);
    if (ok && body) return body;
    if (status === 401) {
      if (quietly || !(await askForKey())) throw new Halt("This service needs an API key.");
    } else if (status === 429) {
      if (retries++ === MOST_RETRIES) throw new Error("The service is still busy. Try again soon.");
      retrying?.();
      await pause(Number.parseInt(headers.get("Retry-After"), 10), signal);
    } else {
      const unreadable = `The service's reply can't be read (status ${status}).`;
      throw new Error(typeof body?.detail === "string" ? body.detail : unreadable);
    }
  }
}

/** The time limit covers the body too, since a reply can stall halfway. */
async function send(url, request, stopSignal) {
  const headers = new Headers(request.headers);
  if (authorization()) headers.set("Authorization", authorization());
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_SECONDS * 1000);
  const signal = AbortSignal.any([patience.signal, stopSignal].filter(Boolean));
  try {
    const reply = await fetch(url, { ...request, headers, signal, cache: "no-store" });
    const body = parsed(await reply.text());
    return { status: reply.status, headers: reply.headers, ok: reply.ok, body };
  } catch {
    if (stopSignal?.aborted) throw new Halt("You stopped the wait.");
    const advice = "Your work is still here, so try again.";
    if (!signal.aborted) throw new Error(`The service can't be reached. ${advice}`);
    throw new Halt(`The service gave no answer in ${PATIENCE_SECONDS} seconds. ${advice}`);
  } finally {
    clearTimeout(timer);
  }
}

/** A proxy's own error or sign-in page is not JSON. */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

const pause = (seconds, signal) =>
  new Promise((resolve) => {
    setTimeout(resolve, Math.min(seconds >= 0 ? seconds : 1, LONGEST_PAUSE_SECONDS) * 1000);
    signal?.addEventListener("abort", resolve);
  });
