"""What coding a note returns, over HTTP and on the command line."""

import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field

from notecoder.coding.claim import HOME, Impact, Poa, Severity
from notecoder.coding.code_system import Sequence
from notecoder.coding.encounter import Setting, Sex
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import Group
from notecoder.coding.match.candidates import REASONS
from notecoder.documents.document import CAVEATS
from notecoder.replies import ModelIdentity, open_list
from notecoder.text.assertion import ASSERTIONS
from notecoder.text.sections import SECTIONS

Probability = Annotated[float, Field(ge=0, le=1)]
Age = Annotated[float, Field(ge=0, lt=125, allow_inf_nan=False)]
_WARNINGS = ["nothing_recommended", "code_set_outdated", "outside_stay", *CAVEATS]


class Evidence(BaseModel):
    """`text[start:end]` of the submitted text, counted in Unicode code points."""

    start: int
    end: int
    text: str
    section: Annotated[str, open_list(SECTIONS)]
    assertion: Annotated[str, open_list(["present", *ASSERTIONS])]
    document: int = Field(default=0, description="In a stay, the index of the text's document.")


class SuggestedCode(BaseModel):
    code: str
    kind: Kind
    title: str
    group: Group
    score: Probability = Field(description="The estimated chance that a coder assigns the code.")
    recommended: bool = Field(description="In the set to accept if nobody looked further.")
    rule: str | None = Field(description="The coding rule that produced or overruled the code.")
    evidence: list[Evidence]
    poa: Poa | None = Field(
        default=None,
        description="Of a recommended inpatient ICD-10 diagnosis.",
    )
    severity: Severity | None = Field(default=None, description="As a secondary ICD-10 diagnosis.")
    hcc: list[int] | None = Field(default=None, description="CMS-HCC categories, in ICD-10.")


class SetAsideCode(BaseModel):
    code: str
    kind: Kind
    title: str
    reason: Annotated[str, open_list(REASONS)]
    evidence: list[Evidence]


class QueryOption(BaseModel):
    answer: str
    codes: list[str]


class Query(BaseModel):
    """A question for the clinician, where the text leaves open a detail that changes the code."""

    code: str
    question: str
    evidence: list[Evidence]
    options: list[QueryOption]


class NoteWarning(BaseModel):
    code: Annotated[str, open_list(_WARNINGS)]
    message: str


class Patient(BaseModel, extra="forbid", strict=True):
    age: Age | None = Field(default=None, description="In years.")
    sex: Sex = "unknown"


class CodedNote(BaseModel):
    id: str | None
    frequent: list[SuggestedCode]
    few_zero_shot: list[SuggestedCode]
    few_zero_shot_probability: Probability = Field(
        description="The chance that the note needs any code from `few_zero_shot`."
    )
    sequence: Sequence = Field(description="The recommended codes in claim order.")
    set_aside: list[SetAsideCode] = Field(description="Mentioned, and deliberately not suggested.")
    warnings: list[NoteWarning]
    setting: Setting
    patient: Patient
    code_system: str
    date: datetime.date = Field(description="Of service or discharge: the codes are valid on it.")
    discharge_status: int = Field(default=HOME, description="As the DRG was grouped with it.")
    model: ModelIdentity
    impact: Impact | None = Field(default=None, description="Of the recommended claim, in ICD-10.")
    queries: list[Query] = Field(default_factory=list)

    def without_evidence(self) -> "CodedNote":
        """A copy that holds none of the note's text."""
        bare: dict[str, Any] = {
            name: [code.model_copy(update={"evidence": []}) for code in getattr(self, name)]
            for name in ("frequent", "few_zero_shot", "set_aside", "queries")
        }
        return CodedNote(**{name: getattr(self, name) for name in CodedNote.model_fields} | bare)


class CodedDocument(CodedNote):
    text: str = Field(description="The text read out of the document, which offsets refer to.")
