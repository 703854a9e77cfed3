// The API key. It lives in this module's memory, and is gone with the page.

import { byId } from "./dom.js";

let key = "";
let asking = null;

/** A header holds bytes, and the service reads them as UTF-8. */
export const authorization = () =>
  key && `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;

/** Whether a key was entered. Requests that are refused together share one prompt. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("api-key");
    const field = dialog.querySelector("input");
    byId("api-key-reason").textContent = key
      ? "That key was refused. Check it and try again."
      : "Ask whoever runs it for one. The page forgets the key when you close or reload it.";
    field.setAttribute("aria-invalid", Boolean(key));
    dialog.returnValue = "";
    dialog.onclose = () => {
      key = dialog.returnValue && field.value.trim();
      field.value = "";
      asking = null;
      resolve(Boolean(key));
    };
    dialog.showModal();
  });
  return asking;
}
