// The choice of a code system, among those that the service has loaded.

import { get } from "../shared/api.js";
import { byId, fill } from "../shared/dom.js";
import { showErrors } from "../shared/messages.js";

const TITLES = { icd9cm: "ICD-9-CM", icd10cm: "ICD-10-CM/PCS" };
let isListed = false;

export const systemTitle = (name) => TITLES[name] ?? name;

/** A service that is still loading, or that wants a key, has to be asked again later. */
export async function listSystems({ quietly }) {
  if (isListed) return;
  try {
    const info = await get("info", {}, { quietly });
    if (isListed) return;
    isListed = true;
    const option = (name) => new Option(systemTitle(name), name);
    const names = new Set([info.code_system, ...Object.keys(info.code_systems)]);
    fill(byId("code-system"), [...names].map(option));
    if (byId("list-systems") === document.activeElement) byId("code-system").focus();
  } catch (error) {
    if (!quietly) showErrors(byId("coding-errors"), [error.message]);
  }
  byId("list-systems").hidden = isListed;
}
