"""What checking a claim returns, over HTTP and on the command line."""

import datetime
import re
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from notecoder.coding.claim import Impact
from notecoder.coding.encounter import Setting
from notecoder.coding.reply import Evidence, NoteWarning, Patient
from notecoder.replies import ModelIdentity, open_list

Gravity = Literal["error", "warning"]
KINDS = (
    "invalid_code",
    "not_valid_on_date",
    "duplicate",
    "age",
    "sex",
    "external_cause_principal",
    "manifestation_principal",
    "unacceptable_principal",
    "excludes1",
    "conflict",
    "missing_code",
    "unsupported",
    "more_specific",
    "missed",
)
_LIKE_A_CODE = re.compile(r"(?=.{0,2}\d)[\w.-]{0,9}|\w{3}\.\w{0,4}")


class Finding(BaseModel):
    kind: Annotated[str, open_list(KINDS)]
    severity: Gravity = Field(
        description="`error`: an edit or a convention forbids the claim. `warning`: judge it."
    )
    codes: list[str] = Field(description="The claim's codes that it is about, or the missed one.")
    message: str
    suggested: list[str] = Field(default=[], description="Codes that could stand in their place.")
    evidence: list[Evidence] = []


class CheckedClaim(BaseModel):
    id: str | None
    findings: list[Finding] = Field(description="Errors first.")
    impact: Impact | None = Field(description="Of the claim as it was given, in ICD-10.")
    warnings: list[NoteWarning]
    setting: Setting
    patient: Patient
    code_system: str
    date: datetime.date
    model: ModelIdentity

    def without_evidence(self) -> "CheckedClaim":
        """A copy that holds none of the note's text."""
        bare = [
            finding.model_copy(update={"evidence": [], "codes": list(map(_masked, finding.codes))})
            for finding in self.findings
        ]
        return self.model_copy(update={"findings": bare})


def _masked(written: str) -> str:
    """In a row that has slipped, the cell for codes may hold a name or a note."""
    return written if _LIKE_A_CODE.fullmatch(written) else "?"


def error(kind: str, codes: list[str], message: str, suggested: list[str] | None = None) -> Finding:
    return Finding(
        kind=kind, severity="error", codes=codes, message=message, suggested=suggested or []
    )


def warning(kind: str, codes: list[str], message: str) -> Finding:
    return Finding(kind=kind, severity="warning", codes=codes, message=message)
