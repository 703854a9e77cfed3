// Draws a classified thought record.

import { element } from "../shared/dom.js";
import { MarkedText } from "../shared/marked-text.js";
import { warningNotice } from "../shared/messages.js";
import { scoreBar } from "../shared/score.js";
import { percent, spelledOut } from "../shared/wording.js";
import { OTHER_COLUMNS } from "./record.js";

const ADVICE = "A clinician should read this record now, and follow your service's risk procedure.";

export function selfHarmNotice({ evidence }) {
  const quote = ({ field, text }) =>
    element("li", {}, `${OTHER_COLUMNS[field] ?? "Automatic thought"}: `, element("q", {}, text));
  return element(
    "div.self-harm",
    {},
    element("h2", {}, "Possible self-harm wording"),
    element("ul", {}, evidence.map(quote)),
    element("p", {}, ADVICE),
  );
}

export function verdict({ distorted, thinking_errors: errors }) {
  const titles = errors.filter(({ present }) => present).map(({ title }) => title.toLowerCase());
  return distorted
    ? `Likely thinking errors: ${titles.join(", ")}.`
    : "No thinking error is likely.";
}

export function thoughtResult(text, reply) {
  const category = ({ name, score, description }) =>
    bar(spelledOut(name), score, element("span.quiet", {}, description));
  const error = ({ title, score, present, evidence }) =>
    bar(
      [title, " ", present && element("span.tag.advice", {}, "Likely")],
      score,
      evidence.map((span) => element("q.quiet", {}, span.text)),
    );
  const chance = ` The chance of any is ${percent(reply.distortion_score)}.`;
  return [
    ...reply.warnings.map(({ message }) => warningNotice(message)),
    element("p", {}, element("strong", {}, verdict(reply)), chance),
    markedThought(text, reply),
    element(
      "div.bar-lists",
      {},
      bars("Thinking errors", reply.thinking_errors.map(error)),
      bars("Categories", reply.categories.map(category)),
    ),
    !reply.self_harm.flagged &&
      element(
        "p",
        {},
        "No self-harm wording was found. The screen misses some, so read the record.",
      ),
  ];
}

function markedThought(text, reply) {
  const thought = element("blockquote.prose");
  new MarkedText(thought, text).show({
    harm: reply.self_harm.evidence.filter(({ field }) => field === "text"),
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
