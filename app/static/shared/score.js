import { element } from "./dom.js";
import { percent } from "./wording.js";

export const scoreBar = (value) =>
  element(
    "span.score",
    {},
    element("span", {}, percent(value)),
    element("progress", { value, "aria-hidden": true }),
  );
