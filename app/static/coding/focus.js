// Finds rows of codes, and moves the focus among them.

import { byId } from "../shared/dom.js";

/** The next in a ring, or the first if the item is not in it. */
export const after = (item, ring) => ring[(ring.indexOf(item) + 1) % ring.length];

export const focusedRow = () => document.activeElement.closest("#review .row");

/** The id of the list that the keys act on. */
export const focusedList = () => (focusedRow()?.closest("#claim") ? "claim" : "suggestions");

const rowsOf = (list) => [...byId(list).querySelectorAll(".row")];
const rowOf = (list, code) => rowsOf(list).find((row) => row.dataset.code === code);

export const isListed = (list, code) => Boolean(rowOf(list, code));

/** The code on show that comes after (1) or before (-1) this one, or else the list's first. */
export function neighbour(list, code, step) {
  const codes = rowsOf(list)
    .filter((row) => row.dataset.code === code || !row.closest("details:not([open])"))
    .map((row) => row.dataset.code);
  return codes.includes(code) ? codes[codes.indexOf(code) + step] : codes[0];
}

/** A narrow window has room for one of the two lists. */
export function showList(list) {
  byId("review").dataset.list = list;
  for (const button of byId("list-switch").children) {
    button.setAttribute("aria-pressed", button.value === list);
  }
}

export function focusRow(list, code) {
  const row = rowOf(list, code);
  (row?.querySelector(".main") ?? byId("note")).focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

/** Brings a row into sight where its list scrolls by itself, and leaves the page where it is. */
export function revealRow(list, code) {
  const { scrollHeight, clientHeight } = byId(list);
  if (scrollHeight > clientHeight) rowOf(list, code)?.scrollIntoView({ block: "nearest" });
}
