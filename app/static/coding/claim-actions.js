// What a coder does to a claim besides its codes: POA, the discharge status and the findings.

import { byId } from "../shared/dom.js";
import { announce } from "../shared/messages.js";
import { after, showList } from "./focus.js";
import { POA, statusCode } from "./ub04.js";

export function claimActions(review, check, { change, report, goTo, selected }) {
  function setPoa(code, indicator) {
    change(() => review.setPoa(code, indicator));
    report(`${code}: POA ${indicator}. ${POA[indicator]}.`);
  }

  function nextPoa(code) {
    if (!review.hasPoa) return announce("POA is set only for an inpatient, in ICD-10.");
    if (review.decision(code) !== "accepted") return announce(`Accept ${code} to set its POA.`);
    const isExempt = review.poa(code) === "exempt" || review.entry(code).kind !== "diagnosis";
    if (isExempt) return announce(`${code} takes no POA indicator.`);
    setPoa(code, after(review.poa(code), Object.keys(POA)));
  }

  function setDischargeStatus(status) {
    change(() => review.setDischargeStatus(status));
    report(`The discharge status is ${statusCode(status)}.`);
  }

  function nextFinding() {
    const { findings } = check;
    const about = (code) => findings.filter(({ codes }) => codes.includes(code));
    const lacksPoa = ({ code, kind }) => review.hasPoa && kind === "diagnosis" && !review.poa(code);
    const faulted = review.claim.filter((entry) => about(entry.code).length || lacksPoa(entry));
    const ring = faulted.map((entry) => entry.code);
    const code = after(selected(), ring);
    const said = (code ? about(code) : findings).map(({ message }) => message).join(" ");
    if (code) goTo("claim", code);
    else if (said) showList("claim");
    if (!code && said) byId("claim-findings").scrollIntoView({ block: "nearest" });
    announce(said || (code ? `${code} has no POA indicator.` : "There is no finding."));
  }

  return { setPoa, nextPoa, setDischargeStatus, nextFinding, checkAgain: () => check.retry() };
}
