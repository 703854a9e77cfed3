// What the page tells its user. Both places are live regions.

import { byId, element, fill } from "./dom.js";

export function announce(message) {
  byId("status").textContent = message;
}

export const warningNotice = (message) =>
  element("p.notice", {}, element("strong", {}, "Warning: "), message);

export function showErrors(region, messages) {
  const notice = (message) =>
    element("p.notice.error", {}, element("strong", {}, "Error: "), message);
  const dismiss = element("button.small", { onclick: () => fill(region) }, "Dismiss");
  fill(region, messages.length > 0 && [element("div", {}, messages.map(notice)), dismiss]);
  if (messages.length) region.scrollIntoView({ block: "nearest" });
}
