// The files that the page can send. Only their bytes go: a file's name often holds a patient's.

const LARGEST_FILE = 10_000_000;
export const FILE_TYPES = new Map([
  [".txt", "text/plain"],
  [".pdf", "application/pdf"],
  [".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"],
  [".html", "text/html"],
  [".htm", "text/html"],
  [".rtf", "application/rtf"],
  [".json", "application/fhir+json"],
  [".xml", "application/xml"],
  [".hl7", "x-application/hl7-v2+er7"],
]);

/** Gives `{ type, bytes }`. */
export async function readFile(file) {
  const type = FILE_TYPES.get(file.name.toLowerCase().match(/\.[^.]*$/)?.[0]);
  if (!type) throw new Error(`The page reads only ${[...FILE_TYPES.keys()].join(", ")} files.`);
  if (file.size > LARGEST_FILE) throw new Error("The file is over 10 MB.");
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("The browser can't read it. It may be a folder, or have been moved.");
  });
  return { type, bytes };
}

export function inBase64(bytes) {
  const step = 3 * 4096; // Whole groups of three, and few enough to be a call's arguments.
  const all = new Uint8Array(bytes);
  let written = "";
  for (let start = 0; start < all.length; start += step) {
    written += btoa(String.fromCharCode(...all.subarray(start, start + step)));
  }
  return written;
}
