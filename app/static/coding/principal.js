// Why the recommended principal diagnosis leads, and what else could.

import { element } from "../shared/dom.js";

/** Under the coder's own principal diagnosis. */
export function principalAdvice(review, { lead }) {
  const { principal, reason } = review.reply.sequence;
  const chosen = review.accepted("diagnosis")[0].code;
  const isFollowed = review.originOf(chosen) === principal || chosen === principal;
  const buttons = leaders(review, chosen, lead);
  if (!(isFollowed && reason) && buttons.length === 0) return null;
  return element(
    "div.principal",
    {},
    isFollowed && reason && element("p", {}, reason),
    buttons.length > 0 && element("div.actions", {}, "Could lead instead:", buttons),
  );
}

/** A button for each code but `shown` that could be the principal one, unless it was rejected. */
export function leaders(review, shown, lead) {
  const { principal, reason, alternatives } = review.reply.sequence;
  const isOpen = (code) => review.entry(code) && review.decision(code) !== "rejected";
  const button = (code) => {
    const why = code === principal && reason;
    const title = [review.entry(code).title, why].filter(Boolean).join(". ");
    const name = `Make ${code} principal`;
    const attributes = { "aria-label": name, value: name, title, onclick: () => lead(code) };
    return element("button.small", attributes, code);
  };
  return [principal, ...alternatives].filter((code) => code !== shown && isOpen(code)).map(button);
}
