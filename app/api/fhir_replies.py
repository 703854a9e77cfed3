"""A coded note or stay as a FHIR R4 Bundle, for a caller whose Accept header asks for one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from uuid import uuid4

from fastapi import Request, Response
from pydantic_core import to_json

from notecoder.coding.reply import CodedNote, SuggestedCode
from notecoder.documents.fhir_resources import Resource
from notecoder.documents.header import Header
from notecoder.documents.links import Link

MEDIA_TYPE = "application/fhir+json"
_NAMES = (MEDIA_TYPE, "application/json+fhir")
_JSON = ("application/json", "application/*", "*/*")  # The most exact first.
_QUALITY = re.compile(r";\s*q=([01](?:\.\d{0,3})?)")
_ICD9 = "http://hl7.org/fhir/sid/icd-9-cm"
_SYSTEMS = {
    "icd9cm": {"diagnosis": _ICD9, "procedure": _ICD9},
    "icd10cm": {
        "diagnosis": "http://hl7.org/fhir/sid/icd-10-cm",
        "procedure": "http://www.cms.gov/Medicare/Coding/ICD10",
    },
}
_POA = "https://www.cms.gov/Medicare/Medicare-Fee-for-Service-Payment/HospitalAcqCond/Coding"
_TERMINOLOGY = "http://terminology.hl7.org/CodeSystem"
# R4 keeps rank and POA on the Encounter, which is the EHR's own. These names are never fetched.
_OURS = "https://notecoder.invalid/fhir"
_ABSENT = "http://hl7.org/fhir/StructureDefinition/data-absent-reason"

_BUNDLE = {"type": "object", "description": "A FHIR R4 Bundle of Conditions and Procedures."}
FHIR_REPLY: dict[str, Any] = {"responses": {"200": {"content": {MEDIA_TYPE: {"schema": _BUNDLE}}}}}


def wants_fhir(request: Request) -> bool:
    """Of two types that are equally welcome, the one that is named first wins."""
    ranks: dict[str, tuple[float, int]] = {}
    for place, item in enumerate(",".join(request.headers.getlist("accept")).lower().split(",")):
        name, quality = item.partition(";")[0].strip(), _QUALITY.search(item)
        ranks[name] = float(quality[1]) if quality else 1, -1000 if "*" in name else -place
    fhir, json = (next(filter(None, map(ranks.get, names)), (0, 0)) for names in (_NAMES, _JSON))
    return fhir[0] > 0 and fhir > json


def fhir_response(coded: CodedNote, headers: Sequence[Header] = ()) -> Response:
    """`headers` are those of the documents that were coded."""
    resources = [*_coded_resources(coded, headers), *_outcome(coded)]
    bundle = {
        "resourceType": "Bundle",
        "meta": {"source": f"{_OURS}/model/{coded.model.version}"},
        "identifier": coded.id and coded.id.strip() and {"value": coded.id},
        "type": "collection",
        "entry": [{"fullUrl": uuid4().urn, "resource": _filled(each)} for each in resources],
    }
    return Response(to_json(_filled(bundle)), media_type=MEDIA_TYPE)


def _coded_resources(coded: CodedNote, headers: Sequence[Header]) -> Iterator[Resource]:
    unknown = {"extension": [{"url": _ABSENT, "valueCode": "unknown"}]}
    about = {
        "subject": _reference(header.subject for header in headers) or unknown,
        "encounter": _reference(header.encounter for header in headers),
    }
    listed = {code.code: code for code in coded.frequent + coded.few_zero_shot}
    order, systems = coded.sequence, _SYSTEMS[coded.code_system]
    # Rank 1 is the principal diagnosis, so none has it in a claim that has no principal.
    for rank, code in enumerate([order.principal, *order.secondary], 1):
        if code:
            yield {
                "resourceType": "Condition",
                "extension": _extensions(listed[code], rank),
                "verificationStatus": _concept(
                    f"{_TERMINOLOGY}/condition-ver-status", "provisional"
                ),
                "category": [_concept(f"{_TERMINOLOGY}/condition-category", "encounter-diagnosis")],
                "code": _concept(systems["diagnosis"], code) | {"text": listed[code].title},
                **about,
                "evidence": [{"code": [{"text": quote}]} for quote in _quotes(listed[code])],
            }
    for rank, code in enumerate(order.procedures, 1):
        yield {
            "resourceType": "Procedure",
            "extension": _extensions(listed[code], rank),
            "status": "completed",
            "code": _concept(systems["procedure"], code) | {"text": listed[code].title},
            **about,
            "note": [{"text": quote} for quote in _quotes(listed[code])],
        }


def _extensions(code: SuggestedCode, rank: int) -> list[Resource]:
    values: dict[str, Resource] = {
        "rank": {"valuePositiveInt": rank},
        "score": {"valueDecimal": code.score},
    }
    if code.poa:
        indicator = "1" if code.poa == "exempt" else code.poa
        values["present-on-admission"] = {"valueCodeableConcept": _concept(_POA, indicator)}
    return [{"url": f"{_OURS}/StructureDefinition/{name}", **v} for name, v in values.items()]


def _outcome(coded: CodedNote) -> list[Resource]:
    issues = [
        {
            "severity": "warning",
            "code": "informational",
            "details": _concept(f"{_OURS}/CodeSystem/warning", each.code) | {"text": each.message},
        }
        for each in coded.warnings
    ]
    return [{"resourceType": "OperationOutcome", "issue": issues}] if issues else []


def _reference(links: Iterable[Link | None]) -> Resource | None:
    """None where the documents name different ones, since a wrong link is worse than none."""
    named = [link for link in links if link]
    references = {link.reference.partition("/_history/")[0] for link in named} - {""}
    values = {link.value for link in named} - {""}
    if not named or len(references) > 1 or (not references and len(values) > 1):
        return None
    link = max(named, key=lambda link: (bool(link.reference), bool(link.value)))
    assigner = link.assigner and {"display": link.assigner}
    identifier = _filled({"system": link.system, "value": link.value, "assigner": assigner})
    return _filled({"reference": link.reference, "identifier": link.value and identifier})


def _quotes(code: SuggestedCode) -> list[str]:
    """A FHIR string may hold no control character."""
    quotes = (re.sub(r"[\s\x00-\x1f]+", " ", each.text).strip() for each in code.evidence)
    return list(filter(None, dict.fromkeys(quotes)))


def _concept(system: str, code: str) -> Resource:
    return {"coding": [{"system": system, "code": code}]}


def _filled(fields: Resource) -> Resource:
    """FHIR forbids null, and an empty string, list or object."""
    return {name: value for name, value in fields.items() if value}
