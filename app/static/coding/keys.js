// The review's keys. One table binds them and fills the help dialog.

import { byId, element, fill } from "../shared/dom.js";
import { POA } from "./ub04.js";

const KEYS = [
  ["next", ["↓", "J"], "Next code"],
  ["previous", ["↑", "K"], "Previous code"],
  ["nextWaiting", ["W"], "Next code still to decide or check"],
  ["toClaim", ["→", "L"], "Go to the final codes"],
  ["toSuggestions", ["←", "H"], "Go to the suggestions"],
  ["accept", ["A"], "Accept, and go on"],
  ["reject", ["R"], "Reject, and go on"],
  ["acceptRest", ["Shift+A"], "Accept every undecided recommended code"],
  ["rejectRest", ["Shift+R"], "Reject every undecided recommended code"],
  ["evidence", ["E"], "Scroll to the code's next evidence"],
  ["nextDocument", ["]"], "Next document of a stay"],
  ["previousDocument", ["["], "Previous document of a stay"],
  ["swap", ["S"], "Swap for a related code"],
  ["search", ["/"], "Find a missing code"],
  ["moveUp", ["Shift+↑"], "Move up in the final codes"],
  ["moveDown", ["Shift+↓"], "Move down in the final codes"],
  ["putFirst", ["P"], "Make principal"],
  ["poa", ["O"], "Change the POA indicator"],
  ["nextFinding", ["F"], "Next final code with a finding"],
  ["queries", ["Q"], "Show the queries"],
  ["undo", ["U"], "Undo"],
  ["copy", ["C"], "Copy the final codes"],
  ["download", ["D"], "Download the finished notes"],
  ["confirmDownload", ["Shift+D"], "Confirm that the download was saved"],
  ["nextNote", ["N"], "Next note"],
  ["help", ["?"], "Show these keys"],
];
const ARROWS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
// Holding one of the others down would decide a whole list unseen.
const REPEATING = ["next", "previous", "moveUp", "moveDown", "nextDocument", "previousDocument"];

export function bindKeys(act) {
  const help = KEYS.flatMap(([, keys, meaning]) => [
    element(
      "dt",
      {},
      keys.map((key) => element("kbd", {}, key)),
    ),
    element("dd", {}, meaning),
  ]);
  fill(byId("key-list"), help);

  addEventListener("keydown", (event) => {
    if (!isForReview(event)) return;
    const [action] = KEYS.find(([, keys]) => keys.includes(nameOf(event))) ?? [];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(action)) act(action);
  });
}

function isForReview(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  // Many keyboards need AltGr or Option to type a bracket.
  const isChord = metaKey || ((ctrlKey || altKey) && !("[]".includes(key) && altKey));
  if (isChord || byId("review").closest("[hidden]")) return false;
  if (document.querySelector("dialog[open]")) return false;
  // In a POA field, N and U are indicators.
  if (target.matches(".poa select") && key.toUpperCase() in POA) return false;
  // Arrows scroll the note, and work tabs and lists. Speech input may need the letters left alone.
  if (key in ARROWS) return !target.closest("#note, [role=tab], select");
  return byId("letter-keys").checked;
}

/** Shift is part of the name only where it does not just make the symbol, as it does for "?". */
function nameOf({ key, shiftKey }) {
  const name = ARROWS[key] ?? key.toUpperCase();
  return shiftKey && /^[A-Z↑↓←→]$/.test(name) ? `Shift+${name}` : name;
}
