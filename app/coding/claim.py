"""A claim, and what a code system can say of one. Nothing here feeds back into the codes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from pydantic import BaseModel, Field

from notecoder.coding.claim_tables import ClaimTables
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.encounter import Encounter

if TYPE_CHECKING:
    from notecoder.coding.conventions.worksheet import Worksheet
    from notecoder.coding.knowledge import Knowledge

Poa = Literal["Y", "N", "U", "exempt"]
Severity = Literal["CC", "MCC"]
HOME = 1  # The UB-04 discharge status.


@dataclass(frozen=True)
class Claim:
    diagnoses: list[str]  # The principal one first.
    procedures: list[str]
    encounter: Encounter
    poa: Mapping[str, Poa] = field(default_factory=dict)
    discharge_status: int = HOME


class Drg(BaseModel):
    code: str = Field(description="Three digits.")
    description: str
    mdc: str = Field(description="The major diagnostic category.")
    grouper: str = Field(description="The grouper's version for the date.")
    severity: Severity | None = Field(description="The highest among the secondary diagnoses.")
    complications: dict[str, Severity] = Field(
        description="The secondary diagnoses that count as a CC or MCC in this claim."
    )


class Hcc(BaseModel):
    category: int = Field(examples=[226])
    description: str
    codes: list[str] = Field(description="The claim's diagnoses that give it.")


class Impact(BaseModel):
    """How Medicare would group a claim."""

    drg: Drg | None = Field(description="The MS-DRG of an inpatient stay.")
    reason: str | None = Field(description="Why `drg` is null.")
    hccs: list[Hcc] = Field(description="CMS-HCC categories, after the model's hierarchies.")


class OpenDetail(NamedTuple):
    """A detail that the note leaves open, and the codes that each answer would give."""

    code: str
    question: str
    mentions: list[Mention]
    options: list[tuple[str, list[str]]]


class Billing:
    """As it is for a system that no payer groups any more."""

    tables: ClaimTables
    exclusion_note = "Excludes"  # What its tabular list calls one.

    def may_be_unrelated(self, knowledge: "Knowledge", noted: str, cited: str) -> bool:
        """Of two codes that an exclusion note parts, where its `tables` do not say."""
        return True

    def severity(self, code: str, encounter: Encounter) -> Severity | None:
        return None

    def hcc(self, knowledge: "Knowledge", code: str, encounter: Encounter) -> list[int] | None:
        return None

    def impact(self, knowledge: "Knowledge", claim: Claim) -> Impact | None:
        return None

    def open_details(self, sheet: "Worksheet") -> list[OpenDetail]:
        return []
