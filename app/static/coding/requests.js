// What the coding tab asks of the service.

import { get, post, postJson } from "../shared/api.js";

export const MOST_RESULTS = 100;
const LARGEST_FILE = 10_000_000;
export const FILE_TYPES = new Map([
  [".txt", "text/plain"],
  [".html", "text/html"],
  [".htm", "text/html"],
  [".rtf", "application/rtf"],
  [".json", "application/fhir+json"],
  [".xml", "application/xml"],
  [".hl7", "x-application/hl7-v2+er7"],
]);

export async function codeText({ text, setting, age, sex }) {
  const patient = { age: age ? Number(age) : null, sex: sex || "unknown" };
  return { text, reply: await postJson("code-note", { text, setting, patient }) };
}

/** Only the bytes are sent. A file's name often holds a patient's. */
export async function codeFile(file, { setting, age, sex }) {
  const type = FILE_TYPES.get(file.name.toLowerCase().match(/\.[^.]*$/)?.[0]);
  if (!type) throw new Error(`The page reads only ${[...FILE_TYPES.keys()].join(", ")} files.`);
  if (file.size > LARGEST_FILE) throw new Error("The file is over 10 MB.");
  // What is left out of the query is taken from the document.
  const query = Object.entries({ setting, age, sex }).filter(([, value]) => value);
  const reply = await post("code-note", query, type, await file.arrayBuffer());
  return { text: reply.text, reply };
}

const described = new Map();

export async function describe(code) {
  if (!described.has(code)) described.set(code, await get(`codes/${encodeURIComponent(code)}`));
  return described.get(code);
}

export async function search(q) {
  return (await get("codes", { q, limit: MOST_RESULTS })).results;
}

/** The billable codes of its category or, for a code such as 486 that is one, of its section. */
export async function relatives(code) {
  const [category, digits] = code.split(".");
  if (digits) return inCategory(category);
  const { children } = await describe((await describe(code)).parent);
  return (await Promise.all(children.map(inCategory))).flat();
}

async function inCategory(category) {
  const found = await search(`${category}.`);
  return found.length ? found : [await describe(category)].filter(({ billable }) => billable);
}
