// The claim as a whole: a line that stays in sight, and the DRG and HCCs below the final codes.

import { byId, element, fill } from "../shared/dom.js";
import { counted } from "../shared/wording.js";
import { findingNotice } from "./findings.js";
import { DISCHARGE_STATUSES, statusCode } from "./ub04.js";

export class ClaimSummary {
  #review;
  #check;
  #actions;
  #drawn = new Map();

  constructor(review, check, actions) {
    this.#review = review;
    this.#check = check;
    this.#actions = actions;
    const option = ([status, title]) => new Option(`${statusCode(status)} ${title}`, status);
    const field = byId("discharge-status");
    fill(field, [...DISCHARGE_STATUSES].map(option));
    field.onchange = () => actions.setDischargeStatus(Number(field.value));
    field.parentElement.hidden = !review.hasPoa;
  }

  update() {
    const [review, { findings, impact, isPending, isStale, error }] = [this.#review, this.#check];
    const count = (severity) => findings.filter((finding) => finding.severity === severity).length;
    const unset = review.hasPoa
      ? review.accepted("diagnosis").filter(({ code }) => !review.poa(code))
      : [];
    const found = [
      count("error") && counted(count("error"), "error"),
      count("warning") && counted(count("warning"), "warning"),
      unset.length && `${unset.length} POA to set`,
    ].filter(Boolean);
    const grouped = [
      impact?.drg ? `DRG ${impact.drg.code}` : impact && review.hasPoa && "No DRG",
      impact?.hccs.length && counted(impact.hccs.length, "HCC"),
    ].filter(Boolean);
    const general = findings.filter(({ codes }) =>
      codes.every((code) => review.decision(code) !== "accepted"),
    );
    const notice = (finding) => findingNotice(finding, null, review, this.#actions);

    byId("check").hidden = review.claim.length === 0;
    byId("claim-pane").classList.toggle("stale", isStale);
    this.#draw("check", [found, grouped, isPending, error?.message], () =>
      this.#line(found, grouped, count("error") > 0),
    );
    this.#draw("claim-findings", general, () => general.map(notice));
    this.#draw("groups", impact, () => impact && groups(impact, review.hasPoa));
    byId("grouping").hidden = review.claim.length === 0 || !(impact || review.hasPoa);
    byId("discharge-status").value = review.dischargeStatus;
    byId("finding-count").hidden = findings.length === 0;
    byId("finding-count").textContent = `⚠ ${findings.length}`;
  }

  #line(found, grouped, hasError) {
    const { isPending, error } = this.#check;
    const link = (words, onclick, look) => element(`button.bare.${look}`, { onclick }, words);
    const toGroups = () => byId("grouping").scrollIntoView({ block: "nearest" });
    const { nextFinding, checkAgain } = this.#actions;
    return [
      grouped.length > 0 && link(grouped.join(" · "), toGroups, "grouped"),
      found.length > 0 && link(found.join(", "), nextFinding, hasError ? "error" : "warning"),
      isPending && element("span.quiet", { "aria-hidden": true }, "Checking…"),
      !isPending && !error && found.length === 0 && element("span.quiet", {}, "No findings"),
      error && element("span.error", {}, `Not checked. ${error.message}`),
      error && element("button.small", { onclick: checkAgain }, "Check again"),
    ];
  }

  #draw(id, facts, content) {
    const state = JSON.stringify(facts);
    if (state !== this.#drawn.get(id)) fill(byId(id), content());
    this.#drawn.set(id, state);
  }
}

function groups({ drg, reason, hccs }, isGrouped) {
  const fact = (name, value) => [element("dt", {}, name), element("dd", {}, value)];
  return [
    ...(drg ? fact(`DRG ${drg.code}`, drg.description) : isGrouped ? fact("No DRG", reason) : []),
    ...hccs.flatMap(({ category, description }) => fact(`HCC ${category}`, description)),
    ...(hccs.length ? [] : fact("No HCC", "No diagnosis has a CMS-HCC category.")),
  ];
}
