// Starts both tabs, and does what belongs to the page as a whole.

import { startCoding } from "./coding/tab.js";
import { byId } from "./shared/dom.js";
import { ignoreSecondClicks } from "./shared/double-clicks.js";
import { announce } from "./shared/messages.js";
import { stopWaiting } from "./shared/waiting.js";
import { startThoughts } from "./thoughts/tab.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

function showTab(shown) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === shown);
    tab.tabIndex = tab === shown ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== shown;
  }
}

function switchTo(tab) {
  showTab(tab);
  announce("");
}

for (const [place, tab] of tabs.entries()) {
  tab.addEventListener("click", () => switchTo(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const other = tabs[1 - place];
    const next = { ArrowLeft: other, ArrowRight: other, Home: tabs[0], End: tabs[1] }[key];
    if (!next) return;
    switchTo(next);
    next.focus();
  });
}

for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !event.target.form) return;
  event.preventDefault();
  event.target.form.querySelector(".primary").click();
});

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || document.querySelector("dialog[open]")) return;
  stopWaiting(document.querySelector("[role=tabpanel]:not([hidden]) form"));
});

ignoreSecondClicks();
const coding = startCoding();
const thoughts = startThoughts();

// Left to itself, the browser would open a dropped file in place of the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    // In this order, so that a form on the hidden tab counts as out of sight.
    coding.codeFiles([...event.dataTransfer.files]);
    showTab(tabs[0]);
  });
}

addEventListener("beforeunload", (event) => {
  if (coding.hasUnsavedWork() || thoughts.hasUnsavedWork()) event.preventDefault();
});
