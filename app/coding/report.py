"""A finished worksheet -> the reply. What a payer makes of the codes is added last."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

from notecoder.coding.claim import Claim, Poa
from notecoder.coding.code_system import Sequence
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.quotes import Quotes
from notecoder.coding.reply import CodedNote, NoteWarning, Patient, Query, QueryOption
from notecoder.replies import ModelIdentity
from notecoder.runtime.interruption import stopping_point

_NOTHING_RECOMMENDED = NoteWarning(
    code="nothing_recommended",
    message="No code is likely enough to recommend. The text may not be a clinical note.",
)


@dataclass(frozen=True)
class Worked:
    """A note or a stay, once the rules have run."""

    sheet: Worksheet
    quotes: Quotes
    poa: Mapping[str, Poa]
    sequence: Sequence


def chance_of_any(suggestions: Iterable[Suggestion]) -> float:
    return 1 - prod(1 - suggestion.score for suggestion in suggestions)


def report(
    worked: Worked,
    model: ModelIdentity,
    *,
    id: str | None,
    top_k: int,
    patient: Patient,
    discharge_status: int,
) -> CodedNote:
    sheet, sequence = worked.sheet, worked.sequence
    knowledge, billing = sheet.knowledge, sheet.knowledge.system.billing
    frequent: list[Suggestion] = []
    rare: list[Suggestion] = []
    for suggestion in sheet.listed():
        (rare if sheet.labels.is_rare(suggestion.code) else frequent).append(suggestion)
    diagnoses = [*filter(None, [sequence.principal]), *sequence.secondary]
    claim = Claim(diagnoses, sequence.procedures, sheet.encounter, worked.poa, discharge_status)
    stopping_point()
    return CodedNote.model_validate(
        {
            "id": id,
            "frequent": list(_suggested(worked, frequent, top_k)),
            "few_zero_shot": list(_suggested(worked, rare, top_k)),
            "few_zero_shot_probability": round(chance_of_any(rare), 4),
            "sequence": sequence,
            "set_aside": [
                _described(worked, code, entry.mentions) | {"reason": entry.reason}
                for code, entry in sheet.set_aside.items()
            ],
            "warnings": list(_warnings(sheet)),
            "setting": sheet.encounter.setting,
            "patient": patient,
            "code_system": knowledge.system.name,
            "date": sheet.encounter.date,
            "discharge_status": discharge_status,
            "model": model,
            "impact": billing.impact(knowledge, claim),
            "queries": list(_queries(worked)),
        }
    )


def _warnings(sheet: Worksheet) -> Iterator[NoteWarning]:
    if not sheet.accepted():
        yield _NOTHING_RECOMMENDED
    if (period := sheet.labels.period) and sheet.encounter.date.isoformat() > period[1]:
        yield NoteWarning(
            code="code_set_outdated",
            message=f"The model's newest code set ends on {period[1]}, and its codes were used."
            " Some may no longer be valid.",
        )


def _suggested(worked: Worked, ranked: list[Suggestion], top_k: int) -> Iterator[dict[str, Any]]:
    sheet = worked.sheet
    for place, suggestion in enumerate(ranked):
        if place < top_k or sheet.recommends(suggestion):
            code = suggestion.code
            yield _described(worked, code, suggestion.mentions) | {
                "group": sheet.labels.group(sheet.labels.index[code]),
                "score": round(suggestion.score, 4),
                "recommended": sheet.recommends(suggestion),
                "rule": suggestion.rule,
                "poa": worked.poa.get(code),
                **_weight(sheet, code),
            }


def _weight(sheet: Worksheet, code: str) -> dict[str, Any]:
    knowledge, billing = sheet.knowledge, sheet.knowledge.system.billing
    if knowledge.kind_of(code) != "diagnosis":
        return {}
    return {
        "severity": billing.severity(code, sheet.encounter),
        "hcc": billing.hcc(knowledge, code, sheet.encounter),
    }


def _queries(worked: Worked) -> Iterator[Query]:
    for detail in worked.sheet.knowledge.system.billing.open_details(worked.sheet):
        yield Query(
            code=detail.code,
            question=detail.question,
            evidence=worked.quotes.evidence(detail.mentions),
            options=[QueryOption(answer=answer, codes=codes) for answer, codes in detail.options],
        )


def _described(worked: Worked, code: str, mentions: list[Mention]) -> dict[str, Any]:
    sheet = worked.sheet
    return {
        "code": code,
        "kind": sheet.knowledge.kind_of(code),
        "title": sheet.labels.titles[sheet.labels.index[code]],
        "evidence": worked.quotes.evidence(mentions),
    }
