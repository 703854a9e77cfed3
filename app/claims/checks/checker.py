"""Checks a claim. What a payer makes of it is added last, and no finding depends on that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from notecoder.claims.checks.companions import missing_companions
from notecoder.claims.checks.edits import age_and_sex, principal
from notecoder.claims.checks.exclusions import clashes
from notecoder.claims.checks.reply import KINDS, CheckedClaim, Finding, error, warning
from notecoder.claims.checks.support import against_text
from notecoder.claims.checks.written import code_named, read_codes
from notecoder.coding.claim import HOME, Claim, Impact, Poa
from notecoder.coding.coder import Coder, check_date
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.reply import NoteWarning, Patient
from notecoder.coding.report import Worked

MOST_CODES = 100  # In each list. A claim form has room for 25.
LONGEST_CODE = 256
# As a claim form has them. W, clinically undetermined, is paid as Y is.
POA_INDICATORS: dict[str, Poa] = {"Y": "Y", "N": "N", "U": "U", "W": "Y", "exempt": "exempt"}
_UNGROUPABLE = "The claim has a code that is not valid on its date."


@dataclass(frozen=True)
class WrittenClaim:
    """Its codes are as someone typed them. The encounter has only a given age and sex."""

    diagnoses: Sequence[str]  # The principal one first.
    procedures: Sequence[str]
    encounter: Encounter
    poa: Mapping[str, Poa] = field(default_factory=dict)
    discharge_status: int = HOME
    id: str | None = None


def check_claim(coder: Coder, written: WrittenClaim, worked: Worked | None = None) -> CheckedClaim:
    """`worked` is the claim's text, if there is one."""
    knowledge, encounter = coder.knowledge, written.encounter
    check_date(knowledge, encounter.date)
    diagnoses = read_codes(knowledge, written.diagnoses, "diagnosis", encounter.date)
    procedures = read_codes(knowledge, written.procedures, "procedure", encounter.date)
    poa = {code_named(knowledge, text, "diagnosis") or text: v for text, v in written.poa.items()}
    claim = Claim(diagnoses.valid, procedures.valid, encounter, poa, written.discharge_status)
    codes = [*claim.diagnoses, *claim.procedures]
    # A code of another year is still right or wrong for the patient, and beside the others.
    whole = [code for code in diagnoses.known if knowledge.labels.is_billable(code)]
    findings = [
        *diagnoses.findings,
        *procedures.findings,
        *age_and_sex(knowledge, [*whole, *claim.procedures], encounter),
        *_of_the_whole(knowledge, written, claim, diagnoses.known),
        *clashes(knowledge, whole),
        *missing_companions(knowledge, codes, diagnoses.known, encounter.date),
    ]
    if worked:
        faulted = [code for finding in findings for code in finding.suggested]
        findings += [
            finding
            for finding in against_text(worked, codes)
            if finding.kind != "missed" or finding.codes[0] not in faulted
        ]
    findings.sort(key=lambda finding: (finding.severity != "error", KINDS.index(finding.kind)))
    return CheckedClaim(
        id=written.id,
        findings=findings,
        impact=_impact(knowledge, claim, findings),
        warnings=list(_warnings(knowledge, encounter)),
        setting=encounter.setting,
        patient=Patient(age=encounter.age, sex=encounter.sex),
        code_system=knowledge.system.name,
        date=encounter.date,
        model=coder.identity,
    )


def _of_the_whole(
    knowledge: Knowledge, written: WrittenClaim, claim: Claim, known: list[str]
) -> Iterator[Finding]:
    if not written.diagnoses:
        yield error("missing_code", [], "The claim has no diagnosis.")
    elif first := code_named(knowledge, written.diagnoses[0], "diagnosis"):
        yield from principal(knowledge, first, len(known) > 1, claim.encounter)
    if claim.procedures and claim.encounter.setting == "outpatient":
        message = f"{knowledge.system.title} procedure codes are for hospital inpatients."
        yield warning("conflict", claim.procedures, message)
    if strays := [code for code in claim.poa if code not in (*known, *written.diagnoses)]:
        yield warning("conflict", strays, "poa names a code that is not among the diagnoses.")


def _impact(knowledge: Knowledge, claim: Claim, findings: list[Finding]) -> Impact | None:
    impact = knowledge.system.billing.impact(knowledge, claim)
    is_whole = not any(f.kind in ("invalid_code", "not_valid_on_date") for f in findings)
    if impact and not is_whole and claim.encounter.setting == "inpatient":
        # Without that code it would be another claim's DRG.
        return impact.model_copy(update={"drg": None, "reason": _UNGROUPABLE})
    return impact


def _warnings(knowledge: Knowledge, encounter: Encounter) -> Iterator[NoteWarning]:
    if (period := knowledge.labels.period) and encounter.date.isoformat() > period[1]:
        yield NoteWarning(
            code="code_set_outdated",
            message=f"The model's newest code set ends on {period[1]}. The claim was checked"
            " against that, so newer codes count as invalid.",
        )
