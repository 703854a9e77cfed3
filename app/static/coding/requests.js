// Has a note or a stay coded. Each gives `{ documents, reply }`, and a note is one document.

import { post, postJson } from "../shared/api.js";
import { inBase64, readFile } from "./files.js";
import { withDocumentsNamed } from "./stay.js";

// The most that the service gives. In a short list, recommended codes crowd out the near misses.
const TOP_K = 100;
// In base64 they grow by a third, and the service takes 10 MB.
const LARGEST_STAY = 7_400_000;

const filled = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

function options({ setting, age, sex, codeSystem, date }) {
  const patient = { age: age ? Number(age) : null, sex: sex || "unknown" };
  return filled({ top_k: TOP_K, patient, setting, code_system: codeSystem, date });
}

export async function codeText(values, wait) {
  const { text } = values;
  const reply = await postJson("code-note", { text, ...options(values) }, wait);
  return { documents: [{ text }], reply };
}

/** An edit sends only the text, so what the service said of its file is carried over. */
export async function codeAgain({ fileWarnings = [] }, values, wait) {
  const { documents, reply } = await codeText(values, wait);
  reply.warnings.push(...fileWarnings);
  if (fileWarnings.some(({ code }) => code === "entered_in_error")) {
    for (const entry of [...reply.frequent, ...reply.few_zero_shot]) entry.recommended = false;
  }
  return { documents, reply, fileWarnings };
}

export async function codeFile(file, { setting, age, sex, codeSystem, date }, wait) {
  const { type, bytes } = await readFile(file);
  // What is left out of the query is taken from the document.
  const query = filled({ top_k: TOP_K, setting, age, sex, code_system: codeSystem, date });
  const reply = await post("code-note", query, type, bytes, wait);
  const ofTheCoding = ["nothing_recommended", "code_set_outdated"];
  const fileWarnings = reply.warnings.filter(({ code }) => !ofTheCoding.includes(code));
  return { documents: [{ text: reply.text }], reply, fileWarnings };
}

/** A stay is coded whole or not at all, since a missing document could change any code. */
export async function codeFilesAsStay(files, values, wait) {
  if (files.reduce((sum, { size }) => sum + size, 0) > LARGEST_STAY) {
    throw new Error(`Together the files are over ${LARGEST_STAY / 1e6} MB.`);
  }
  const sources = [];
  for (const [index, file] of files.entries()) {
    const { type, bytes } = await readFile(file).catch(({ message }) => {
      throw new Error(`documents.${index}: ${message}`);
    });
    sources.push({ name: file.name, body: { content_type: type, data: inBase64(bytes) } });
  }
  return codeStay(sources, values, wait);
}

/** Each source is `{ name, body }`. They are kept as `stay`, for an edit to send again. */
export async function codeStay(sources, values, wait) {
  const { date = "", admitted = "" } = values;
  const bodies = sources.map(({ body }) => body);
  const body = filled({ documents: bodies, admitted, ...options(values) });
  const reply = await postJson("code-encounter", body, wait);
  const names = sources.map(({ name }) => name);
  for (const warning of reply.warnings) {
    warning.message = withDocumentsNamed(warning.message, names);
  }
  const documents = reply.documents.map((read, index) => ({ ...read, name: names[index] }));
  return { documents, reply, stay: { sources, dates: { date, admitted } } };
}
