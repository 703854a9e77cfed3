// Draws a classified thought record.

import { element } from "../shared/dom.js";
import { MarkedText } from "../shared/marked-text.js";
import { warningNotice } from "../shared/messages.js";
import { scoreBar } from "../shared/score.js";
import { percent, spelledOut } from "../shared/wording.js";
import { concernsIn } from "./concerns.js";
import { COLUMNS, isSame } from "./record.js";

const NO_CONCERN =
  "No wording of self-harm, abuse or harm to others was found. " +
  "The screens miss some, so read the record.";

export function verdict({ classified, distorted, thinking_errors: errors }) {
  if (!classified) return "This thought was not classified.";
  const titles = errors.filter(({ present }) => present).map(({ title }) => title.toLowerCase());
  return distorted
    ? `Likely thinking errors: ${titles.join(", ")}.`
    : "No thinking error is likely.";
}

/** The reading of `record`, less what is no longer true of the record as it is `now`. */
export function thoughtResult({ record, reply }, now) {
  const harm = concernsIn(reply).flatMap(({ evidence }) => evidence);
  const judged = (field, judgement) => [
    summary(judgement),
    record[field] &&
      markedThought(
        record[field],
        judgement,
        harm.filter((span) => span.field === field),
      ),
  ];
  const { alternative } = reply;
  const reframe =
    alternative &&
    record.alternative_thought === now.alternative_thought &&
    element(
      "section.stack",
      { "aria-label": "Result for the alternative" },
      element("h3", {}, COLUMNS.alternative_thought),
      judged("alternative_thought", alternative),
      bars(alternative.thinking_errors.filter(({ present }) => present).map(errorBar)),
    );
  return [
    ...reply.warnings.map((warning) => warningNotice(inPlainWords(warning))),
    ...judged("text", reply),
    reply.classified &&
      element(
        "div.bar-lists",
        {},
        titled("Thinking errors", bars(reply.thinking_errors.map(errorBar))),
        element(
          "div.stack",
          {},
          titled("Categories", bars(reply.categories.map(categoryBar))),
          reframe,
        ),
      ),
    !reply.classified && reframe,
    harm.length === 0 && isSame(record, now) && element("p", {}, NO_CONCERN),
  ];
}

function summary(judgement) {
  const { classified, distortion_score: score } = judgement;
  const chance = classified && ` The chance of any is ${percent(score)}.`;
  return element("p", {}, element("strong", {}, verdict(judgement)), chance);
}

/** The service calls a column by its field's name. */
const inPlainWords = ({ field, message }) =>
  message
    .replace(` (${field})`, "")
    .replace(new RegExp(`(?<=\\b(?:of|in) )${field}\\b`), `“${COLUMNS[field]}”`);

function markedThought(text, { thinking_errors: errors }, harm) {
  const thought = element("blockquote.prose");
  const evidence = errors.flatMap((error) => error.evidence);
  new MarkedText(thought, text).show({ harm, evidence });
  return thought;
}

/** A likely error shows its description and question. Any other has them a click away. */
function errorBar({ title, score, present, evidence, description, question }) {
  const meaning = element("p.quiet", {}, `${description} `, element("em", {}, question));
  if (!present) return bar(element("details", {}, element("summary", {}, title), meaning), score);
  const quotes = evidence.map((span) => element("q.quiet", {}, span.text));
  const name = element("span", {}, title, " ", element("span.tag.advice", {}, "Likely"));
  return bar(name, score, [...quotes, meaning]);
}

const categoryBar = ({ name, score, description }) =>
  bar(element("span", {}, spelledOut(name)), score, element("span.quiet", {}, description));

const titled = (title, list) =>
  element("section", { "aria-label": title }, element("h3", {}, title), list);

const bars = (rows) => rows.length > 0 && element("ul.plain", {}, rows);

const bar = (name, score, remark) => element("li.bar", {}, name, scoreBar(score), remark);
