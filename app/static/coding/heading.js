// What stands above a review: whose note it is, and the service's warnings.

import { byId, fill } from "../shared/dom.js";
import { warningNotice } from "../shared/messages.js";
import { spelledOut } from "../shared/wording.js";
import { systemTitle } from "./code-systems.js";

export function showHeading({ id, patientId, reply }) {
  const { age, sex } = reply.patient;
  const facts = [
    spelledOut(reply.setting),
    age !== null && `Age ${Number(age.toFixed(age < 2 ? 2 : 1))}`,
    sex !== "unknown" && spelledOut(sex),
    patientId && `Patient ${patientId}`,
  ];
  fill(byId("note-id"), id);
  fill(byId("note-facts"), facts.filter(Boolean).join(" · "));
  const days = [reply.admitted, reply.date].filter(Boolean).join(" to ");
  fill(byId("note-edition"), `${systemTitle(reply.code_system)} · ${days}`);
  document.body.dataset.system = reply.code_system;
  fill(
    byId("note-warnings"),
    reply.warnings.map(({ message }) => warningNotice(message)),
  );
}
