"""Whether each diagnosis was present on admission: the guidelines' Appendix I."""

from notecoder.coding.claim import Poa
from notecoder.coding.conventions.precedence import arose_in_hospital
from notecoder.coding.conventions.worksheet import Worksheet


def poa_indicators(sheet: Worksheet) -> dict[str, Poa]:
    """Of the recommended diagnoses. None where the bundle has no list of exempt codes."""
    exempt = sheet.knowledge.edits.listed("poa_exempt")
    if sheet.is_outpatient or not exempt.any():
        return {}
    return {
        s.code: "exempt"
        if exempt[sheet.labels.index[s.code]]
        else "N"
        if arose_in_hospital(s)
        else "Y"
        for s in sheet.accepted()
        if sheet.knowledge.kind_of(s.code) == "diagnosis"
    }
