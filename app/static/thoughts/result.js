// Draws a classified thought record.

import { element } from "../shared/dom.js";
import { MarkedText } from "../shared/marked-text.js";
import { warningNotice } from "../shared/messages.js";
import { scoreBar } from "../shared/score.js";
import { percent, spelledOut } from "../shared/wording.js";
import { OTHER_COLUMNS } from "./record.js";

const ADVICE = "A clinician should read this record now, and follow your service's risk procedure.";

const CONCERNS = {
  self_harm: "Possible self-harm wording",
  harm_to_others: "Possible wording of harm to others",
  harm_from_others: "Possible wording of abuse or threats",
};

export const concernsIn = (reply) =>
  Object.entries(CONCERNS)
    .filter(([name]) => reply[name].flagged)
    .map(([name, title]) => ({ title, evidence: reply[name].evidence }));

export function safetyNotice({ title, evidence }) {
  const quote = ({ field, text }) =>
    element("li", {}, `${OTHER_COLUMNS[field] ?? "Automatic thought"}: `, element("q", {}, text));
  return element(
    "div.concern",
    {},
    element("h2", {}, title),
    element("ul", {}, evidence.map(quote)),
    element("p", {}, ADVICE),
  );
}

export function verdict({ classified, distorted, thinking_errors: errors }) {
  if (!classified) return "This thought was not classified.";
  const titles = errors.filter(({ present }) => present).map(({ title }) => title.toLowerCase());
  return distorted
    ? `Likely thinking errors: ${titles.join(", ")}.`
    : "No thinking error is likely.";
}

export function thoughtResult(text, reply) {
  const category = ({ name, score, description }) =>
    bar(spelledOut(name), score, element("span.quiet", {}, description));
  const error = ({ title, score, present, evidence, description, question }) =>
    bar(
      [title, " ", present && element("span.tag.advice", {}, "Likely")],
      score,
      present && [
        ...evidence.map((span) => element("q.quiet", {}, span.text)),
        element("span.quiet", {}, `${description} `, element("em", {}, question)),
      ],
    );
  const { classified, alternative } = reply;
  const chance = classified && ` The chance of any is ${percent(reply.distortion_score)}.`;
  return [
    ...reply.warnings.map(({ message }) => warningNotice(message)),
    element("p", {}, element("strong", {}, verdict(reply)), chance),
    markedThought(text, reply),
    alternative &&
      element("p", {}, element("strong", {}, "Alternative thought. "), verdict(alternative)),
    classified &&
      element(
        "div.bar-lists",
        {},
        bars("Thinking errors", reply.thinking_errors.map(error)),
        bars("Categories", reply.categories.map(category)),
      ),
    !concernsIn(reply).length &&
      element(
        "p",
        {},
        "No wording of self-harm, abuse or harm to others was found. ",
        "The screens miss some, so read the record.",
      ),
  ];
}

function markedThought(text, reply) {
  const thought = element("blockquote.prose");
  new MarkedText(thought, text).show({
    harm: concernsIn(reply)
      .flatMap(({ evidence }) => evidence)
      .filter(({ field }) => field === "text"),
    evidence: reply.thinking_errors.flatMap(({ evidence }) => evidence),
  });
  return thought;
}

const bars = (title, rows) =>
  element(
    "section",
    { "aria-label": title },
    element("h3", {}, title),
    element("ul.plain", {}, rows),
  );

const bar = (name, score, remark) =>
  element("li.bar", {}, element("span", {}, name), scoreBar(score), remark);
