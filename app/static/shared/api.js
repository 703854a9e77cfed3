// Calls to the service. Every failure is an Error whose message is fit to show.

import { askForKey, authorization } from "./api-key.js";
import { announce } from "./messages.js";

// Relative, so that the page works under a proxy's path prefix.
const ROOT = new URL("../../", import.meta.url);
const MOST_WAITS = 3;

export class NoKey extends Error {}

export const get = (path, query = {}) => call(path, query, {});

export const postJson = (path, body) => post(path, {}, "application/json", JSON.stringify(body));

export const post = (path, query, type, body) =>
  call(path, query, { method: "POST", headers: { "Content-Type": type }, body });

async function call(path, query, request) {
  const url = new URL(path, ROOT);
  url.search = new URLSearchParams(query);
  for (let waits = 0; ;) {
    const reply = await send(url, request);
    if (reply.status === 401) {
      if (!(await askForKey())) throw new NoKey("This service needs an API key.");
    } else if (reply.status === 429) {
      if (waits++ === MOST_WAITS) throw new Error("The service is still busy. Try again shortly.");
      announce("The service is busy. Trying again…");
      const seconds = Number(reply.headers.get("Retry-After") ?? 1);
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      announce("");
    } else {
      return read(reply);
    }
  }
}

async function send(url, request) {
  const headers = new Headers(request.headers);
  if (authorization()) headers.set("Authorization", authorization());
  try {
    return await fetch(url, { ...request, headers, cache: "no-store" });
  } catch {
    throw new Error("The service can't be reached. Your work is still here, so try again.");
  }
}

async function read(reply) {
  // A proxy's own error or sign-in page is not JSON.
  const body = await reply.json().catch(() => null);
  if (reply.ok && body) return body;
  throw new Error(body?.detail ?? `The service's reply can't be read (status ${reply.status}).`);
}
