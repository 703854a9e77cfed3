// A dialog for choosing a code: any code by search, or a relative of the one to be swapped.

import { byId, element, fill } from "../shared/dom.js";
import { counted } from "../shared/wording.js";
import { MOST_RESULTS, relatives, search } from "./requests.js";

const TYPING_PAUSE_MS = 150;
const dialog = byId("picker");
const query = byId("picker-query");
const list = byId("picker-results");
const status = byId("picker-status");

/** The chosen code, or null. `swapped` is the entry that it will replace, if any. */
export const pickCode = (review, swapped) =>
  new Promise((resolve) => showPicker(review, swapped, resolve));

function showPicker(review, swapped, picked) {
  let results = [];
  let active = 0;
  let latest = null;
  let family = null;
  let searching = new AbortController();

  function choose(found) {
    if (!found) return;
    dialog.close();
    picked(found.code === swapped?.code ? null : found);
  }

  function activate(place, block = "nearest") {
    active = Math.max(0, Math.min(results.length - 1, place));
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === active));
    const option = list.children[active];
    if (option) query.setAttribute("aria-activedescendant", option.id);
    else query.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block });
  }

  function option(found, place) {
    const tags = [
      found.kind === "procedure" && "Procedure",
      found.code === swapped?.code && "Current",
      review.decision(found.code) === "accepted" && "Accepted",
    ].filter(Boolean);
    return element(
      "li",
      { role: "option", id: `option-${place}`, onclick: () => choose(found) },
      element("span.code", {}, found.code),
      element(
        "span",
        {},
        found.title,
        tags.flatMap((tag) => [" ", element("span.tag", {}, tag)]),
      ),
    );
  }

  function show(found, message) {
    results = found;
    status.textContent = message;
    fill(list, results.map(option));
    query.setAttribute("aria-expanded", results.length > 0);
    const current = query.value.trim() ? 0 : results.findIndex((r) => r.code === swapped?.code);
    activate(current, "center");
  }

  async function find(words) {
    const wait = { signal: searching.signal };
    if (!swapped) return words ? search(words, wait) : [];
    family ??= await relatives(swapped.code);
    if (!words) return family;
    const near = family.filter((found) => matches(found, words));
    const isFar = ({ code, kind }) => kind === swapped.kind && !near.some((n) => n.code === code);
    return [...near, ...(await search(words, wait)).filter(isFar)];
  }

  /** A slow reply to earlier words is dropped. */
  function refresh(pause) {
    searching.abort();
    searching = new AbortController();
    const words = query.value.trim();
    const mine = new Promise((resolve) => setTimeout(resolve, pause))
      .then(() => (latest === mine ? find(words) : []))
      .then((found) => [found, summary(found, words, swapped)])
      .catch((error) => [[], `Error: ${error.message}`])
      .then((outcome) => latest === mine && show(...outcome));
    latest = mine;
    status.textContent = "Searching…";
  }

  query.oninput = () => refresh(TYPING_PAUSE_MS);
  query.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    // A quick typist gets here before the results do.
    const awaited = latest;
    await awaited;
    if (latest !== awaited) return;
    if (step) activate(active + step);
    else choose(results[active]);
  };

  byId("picker-title").textContent = swapped ? `Swap ${swapped.code} for…` : "Find a code";
  query.value = "";
  show([], "");
  refresh(0);
  dialog.showModal();
  dialog.onclose = () => {
    // The event comes late, and may be from the dialog's previous use.
    if (dialog.open) return;
    latest = null;
    searching.abort();
    picked(null);
  };
}

function matches({ code, title }, words) {
  const own = [code, ...title.split(/\W+/)].map((word) => word.toLowerCase());
  const wanted = words.toLowerCase().split(/\s+/);
  return wanted.every((start) => own.some((word) => word.startsWith(start)));
}

function summary({ length }, words, swapped) {
  if (!words) return swapped ? `${counted(length, "related code")}. Type to search further.` : "";
  if (length === 0) return "No billable ICD-9-CM code matches. Try fewer or other words.";
  if (length >= MOST_RESULTS) return `The first ${length} codes. Type more to narrow them.`;
  return `${counted(length, "code")}. Enter accepts the marked one.`;
}
