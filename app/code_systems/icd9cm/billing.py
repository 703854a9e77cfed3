"""ICD-9-CM's answers on a claim. No payer groups one any more, so they are only its checks."""

from dataclasses import replace
from pathlib import Path

from notecoder.code_systems.icd9cm.code_sets import code_set
from notecoder.coding.claim import Billing
from notecoder.coding.claim_tables import ClaimTables, Codes

_TABLES = ClaimTables.read(Path(__file__).with_suffix(".toml"), code_set)


def _cited(ranges: str) -> Codes:
    try:
        return code_set(ranges)
    except ValueError:  # The tabular list has a few misprints.
        return ()


class Icd9Billing(Billing):
    tables = replace(_TABLES, code_set=_cited)
