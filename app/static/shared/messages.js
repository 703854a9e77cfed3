// What the page tells its user. Both places are live regions.

import { byId, element, fill, setAvailable } from "./dom.js";

export function announce(message) {
  byId("status").textContent = message;
}

export const warningNotice = (message) =>
  element("p.notice", {}, element("strong", {}, "Warning: "), message);

export function showErrors(region, messages) {
  const notice = (message) =>
    element("p.notice.error", {}, element("strong", {}, "Error: "), message);
  fill(region, messages.map(notice));
  if (messages.length) region.scrollIntoView({ block: "nearest" });
}

export const isBusy = (form) => form.classList.contains("busy");

/** Holds the form still while `work` runs, so that its answer belongs to the text on show. */
export async function whileBusy(form, message, work) {
  const setBusy = (busy) => {
    form.classList.toggle("busy", busy);
    for (const field of form.querySelectorAll("input, textarea")) field.readOnly = busy;
    for (const button of form.querySelectorAll("button")) setAvailable(button, !busy);
    announce(busy ? message : "");
  };
  setBusy(true);
  try {
    return await work();
  } finally {
    setBusy(false);
  }
}
