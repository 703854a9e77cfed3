// Which of a reply's codes a review lists, and what an edit of the note does to them.

const UNLIKELY_KEPT = 10;
export const UNLIKELY_BELOW = 0.05;

export const isUnlikely = ({ score, recommended }) => score < UNLIKELY_BELOW && !recommended;

/** By code: all but the long tail of each list, where only `wanted` codes are kept. */
export function entriesOf(reply, wanted = new Set()) {
  const entries = ["frequent", "few_zero_shot", "set_aside"].flatMap((list) => {
    const tail = reply[list].filter(isUnlikely).slice(UNLIKELY_KEPT);
    const kept = reply[list].filter((entry) => !tail.includes(entry) || wanted.has(entry.code));
    return kept.map((entry) => ({ ...entry, list }));
  });
  return new Map(entries.map((entry) => [entry.code, entry]));
}

/** After an edit. An earlier entry that is still `needed` stays, in a list of its own. */
export function revisedEntries(reply, earlier, needed) {
  const held = [...earlier.values()].filter(({ code }) => needed.has(code));
  const entries = entriesOf(reply, new Set(held.map(({ code }) => code)));
  for (const entry of held) {
    if (!entries.has(entry.code)) entries.set(entry.code, bareEntry(entry, "dropped"));
  }
  return entries;
}

export const bareEntry = ({ code, kind, title }, list) => ({
  code,
  kind,
  title,
  list,
  evidence: [],
});

/** What has weakened since a code was accepted, given the entry that bore it out then and now. */
export function weakening(then, now) {
  if (now.recommended) return null;
  if (now.reason && now.reason !== then.reason) return { setAside: now };
  if (now.list === "dropped" && then.list !== "dropped") return { loss: "No longer suggested" };
  if (then.evidence.length && !now.evidence.length) return { loss: "Its evidence is gone" };
  return then.recommended ? { loss: "No longer recommended" } : null;
}
