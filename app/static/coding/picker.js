// A dialog for choosing a code: any code by search, or a relative of the one to be swapped.

import { byId, element, fill, setAvailable } from "../shared/dom.js";
import { counted } from "../shared/wording.js";
import { MOST_RESULTS } from "./code-book.js";
import { systemTitle } from "./code-systems.js";
import { showChoices } from "./swap-choices.js";

const TYPING_PAUSE_MS = 150;
const dialog = byId("picker");
const query = byId("picker-query");
const list = byId("picker-results");
const status = byId("picker-status");
const confirmation = byId("confirm-swap");

/** The chosen code, or null. `swapped` is the entry that it will replace, if any. */
export const pickCode = (review, swapped) =>
  new Promise((resolve) => showPicker(review, swapped, resolve));

function showPicker(review, swapped, picked) {
  let results = [];
  let active = 0;
  let latest = null;
  let family = null; // A promise of `{ centre, choices, results }`.
  let centre = swapped?.code; // The code that the choices make up.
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

  function show(found, message, relatives) {
    centre = relatives?.centre ?? centre;
    showChoices(relatives?.choices ?? [], centre, vary);
    byId("swap-choices").hidden = !relatives?.choices.length;
    confirmation.textContent = `Swap for ${centre}`;
    setAvailable(confirmation, centre !== swapped?.code);
    results = found;
    status.textContent = message;
    fill(list, results.map(option));
    query.setAttribute("aria-expanded", results.length > 0);
    const current = query.value.trim() ? 0 : results.findIndex((r) => r.code === centre);
    activate(current, "center");
  }

  const relativesOf = async (code) => ({ centre: code, ...(await review.book.relatives(code)) });

  /** Each choice builds on the one before, even if that has not been answered yet. */
  function vary(name, meaning) {
    family = (family ?? relativesOf(centre)).then((earlier) => {
      const options = earlier.choices.find((choice) => choice.name === name)?.options ?? [];
      const option = options.find((other) => other.meaning === meaning);
      return option ? relativesOf(option.code) : earlier;
    });
    refresh(0);
  }

  /** Gives the codes, and with no words the relatives that they are. */
  async function find(words) {
    const search = () => review.book.search(words, { signal });
    const { signal } = searching;
    if (!swapped) return [words ? await search() : []];
    const relatives = await (family ??= relativesOf(centre)).catch((error) => {
      family = null;
      throw error;
    });
    if (!words) return [relatives.results, relatives];
    const near = relatives.results.filter((found) => matches(found, words));
    const isFar = ({ code, kind }) => kind === swapped.kind && !near.some((n) => n.code === code);
    return [[...near, ...(await search()).filter(isFar)]];
  }

  /** A slow reply to earlier words is dropped. */
  function refresh(pause) {
    searching.abort();
    searching = new AbortController();
    const words = query.value.trim();
    const mine = new Promise((resolve) => setTimeout(resolve, pause))
      .then(() => (latest === mine ? find(words) : [[]]))
      .then(([found, relatives]) => [found, summary(found, words, swapped, review), relatives])
      .catch((error) => [[], `Error: ${error.message}`])
      .then((outcome) => latest === mine && show(...outcome));
    latest = mine;
    status.textContent = "Searching…";
  }

  /** A quick typist gets ahead of the results. */
  async function onceShown(action) {
    const awaited = latest;
    await awaited;
    if (latest === awaited) action();
  }

  const chooseCentre = () => choose(results.find(({ code }) => code === centre));
  confirmation.onclick = () => onceShown(() => centre !== swapped.code && chooseCentre());
  byId("choices").onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    onceShown(chooseCentre);
  };
  query.oninput = () => refresh(TYPING_PAUSE_MS);
  query.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    onceShown(() => (step ? activate(active + step) : choose(results[active])));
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

function summary({ length }, words, swapped, { reply }) {
  const system = systemTitle(reply.code_system);
  if (!words) return swapped ? `${counted(length, "related code")}. Type to search further.` : "";
  if (length === 0) return `No billable ${system} code matches. Try fewer or other words.`;
  if (length >= MOST_RESULTS) return `The first ${length} codes. Type more to narrow them.`;
  return `${counted(length, "code")}. Enter accepts the marked one.`;
}
