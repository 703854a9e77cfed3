"""ICD-10's answers on a claim."""

import re
from collections.abc import Container
from pathlib import Path
from typing import Any

from notecoder.code_systems.icd10cm.billing.grouper import Ungroupable, drg_of, severity_on
from notecoder.code_systems.icd10cm.billing.hcc import categories_of, hccs_of
from notecoder.code_systems.icd10cm.billing.queries import open_details
from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.code_systems.icd10cm.twins import details_of
from notecoder.coding.claim import Billing, Claim, Impact, OpenDetail, Severity
from notecoder.coding.claim_tables import ClaimTables
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge

# Their notes are about one wound, event or tumour, and a patient may have two.
_ONE_OF_SEVERAL = CodeSet("C00-D49 S00-T88 V00-Y99")
# A note that parts a past disease, or a screening, from a present one may not mean the same one.
_PAST_OR_SCREENED = CodeSet("Z00-Z13 Z85 Z86")
_SITE = re.compile(
    r"\b(?:shoulder|elbow|wrist|hand|finger|hip|thigh|knee|ankle|foot|toe|cervic|thorac|lumb)"
)


class _Procedures(Container[str]):
    def __init__(self, starts: str) -> None:
        self._starts = tuple(starts.split())

    def __contains__(self, code: Any) -> bool:
        return bool(code.startswith(self._starts))


def _codes(ranges: str) -> Container[str]:
    return _Procedures(ranges) if ranges[:1].isdecimal() else code_set(ranges)


class Icd10Billing(Billing):
    tables = ClaimTables.read(Path(__file__).with_name("checks.toml"), _codes)
    exclusion_note = "Excludes1"

    def may_be_unrelated(self, knowledge: Knowledge, noted: str, cited: str) -> bool:
        """Unrelated conditions may both be coded (I.A.12.a)."""
        titles = {code: knowledge.labels.title(code).lower() for code in (noted, cited)}
        sides = {details_of(code, title).side for code, title in titles.items()}
        one, other = (set(_SITE.findall(title)) for title in titles.values())
        return (
            sides == {"left", "right"}
            or bool(one and other and one.isdisjoint(other))
            or noted in _ONE_OF_SEVERAL
            or any(code in _PAST_OR_SCREENED for code in titles)
        )

    def severity(self, code: str, encounter: Encounter) -> Severity | None:
        return severity_on(code, encounter.date) if kind_of(code) == "diagnosis" else None

    def hcc(self, knowledge: Knowledge, code: str, encounter: Encounter) -> list[int] | None:
        if kind_of(code) != "diagnosis":
            return None
        return categories_of(knowledge.labels, code, encounter)

    def impact(self, knowledge: Knowledge, claim: Claim) -> Impact:
        hccs = hccs_of(knowledge.labels, claim.diagnoses, claim.encounter)
        try:
            drg = drg_of(claim)
        except Ungroupable as error:
            return Impact(drg=None, reason=str(error), hccs=hccs)
        # The grouper passes over a code that it does not know, and gives another claim's DRG.
        if own := knowledge.extra_codes.intersection([*claim.diagnoses, *claim.procedures]):
            reason = f"The grouper does not know the extra code {min(own)}."
            return Impact(drg=None, reason=reason, hccs=hccs)
        return Impact(drg=drg, reason=None, hccs=hccs)

    def open_details(self, sheet: Worksheet) -> list[OpenDetail]:
        return open_details(sheet)
