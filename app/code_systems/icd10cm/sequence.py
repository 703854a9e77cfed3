"""Puts the recommended codes in claim order."""

from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.coding.code_system import Sequence
from notecoder.coding.conventions.worksheet import Worksheet


def claim_order(sheet: Worksheet) -> Sequence:
    codes = [s.code for s in sheet.accepted()]
    diagnoses = [code for code in codes if kind_of(code) == "diagnosis"]
    procedures = [code for code in codes if kind_of(code) == "procedure"]
    return Sequence(next(iter(diagnoses), None), diagnoses[1:], procedures)
