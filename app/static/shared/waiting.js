// A form that is waiting for the service. Each wait has a line of its own, whichever tab is shown.

import { byId, element, setAvailable } from "./dom.js";
import { announce } from "./messages.js";

const FIRST_FIELD = ":is(textarea, select):enabled";
const stoppers = new Map();

export const isBusy = (form) => stoppers.has(form);

export const stopWaiting = (form) => stoppers.get(form)?.abort();

/**
 * Holds the form still while `work(wait)` runs, so that its answer belongs to the text on show.
 * `wait` is for the calls to the service, and `wait.say` changes the message.
 */
export async function whileBusy(form, message, work) {
  const stopper = new AbortController();
  const words = element("span", {}, message);
  const stop = { onclick: () => stopper.abort(), "aria-keyshortcuts": "Escape" };
  const line = element("p", {}, words, element("button.small", stop, "Stop"));
  const wait = {
    signal: stopper.signal,
    say: (next) => (words.textContent = message = next),
    retrying: () => (words.textContent = `${message} The service is busy. Trying again.`),
  };
  stoppers.set(form, stopper);
  hold(form, true);
  announce("");
  byId("waits").append(line);
  try {
    return await work(wait);
  } finally {
    if (line.contains(document.activeElement)) form.querySelector(FIRST_FIELD).focus();
    line.remove();
    stoppers.delete(form);
    hold(form, false);
  }
}

function hold(form, held) {
  form.classList.toggle("busy", held);
  for (const field of form.querySelectorAll("input, textarea")) field.readOnly = held;
  for (const list of form.querySelectorAll("select")) {
    for (const option of list.options) option.disabled = held && !option.selected;
  }
  for (const button of form.querySelectorAll("button:not(.cancel)")) setAvailable(button, !held);
}
