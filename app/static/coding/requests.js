// What the coding tab asks of the service.

import { get, post, postJson } from "../shared/api.js";

export const MOST_RESULTS = 100;
// The most that the service gives. In a short list, recommended codes crowd out the near misses.
const TOP_K = 100;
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

export async function codeText({ text, setting, age, sex }, wait) {
  const patient = { age: age ? Number(age) : null, sex: sex || "unknown" };
  const body = { text, top_k: TOP_K, patient, ...(setting && { setting }) };
  return { text, reply: await postJson("code-note", body, wait) };
}

/** An edit sends only the text, so what the service said of its file is carried over. */
export async function codeAgain(earlier, values, wait) {
  const { text, reply } = await codeText(values, wait);
  const ofFile = earlier.fileWarnings ?? [];
  reply.warnings.push(...ofFile);
  if (ofFile.some(({ code }) => code === "entered_in_error")) {
    for (const entry of [...reply.frequent, ...reply.few_zero_shot]) entry.recommended = false;
  }
  return { text, reply };
}

/** Only the bytes are sent. A file's name often holds a patient's. */
export async function codeFile(file, { setting, age, sex }, wait) {
  const type = FILE_TYPES.get(file.name.toLowerCase().match(/\.[^.]*$/)?.[0]);
  if (!type) throw new Error(`The page reads only ${[...FILE_TYPES.keys()].join(", ")} files.`);
  if (file.size > LARGEST_FILE) throw new Error("The file is over 10 MB.");
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("The browser can't read it. It may be a folder, or have been moved.");
  });
  // What is left out of the query is taken from the document.
  const query = Object.entries({ top_k: TOP_K, setting, age, sex }).filter(([, value]) => value);
  const reply = await post("code-note", query, type, bytes, wait);
  const fileWarnings = reply.warnings.filter(({ code }) => code !== "nothing_recommended");
  return { text: reply.text, reply, fileWarnings };
}

const described = new Map();

export async function describe(code) {
  if (!described.has(code)) described.set(code, await get(`codes/${encodeURIComponent(code)}`));
  return described.get(code);
}

/** In the body, since a proxy may log a URL. */
export async function search(q, wait) {
  return (await postJson("codes/search", { q, limit: MOST_RESULTS }, wait)).results;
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
