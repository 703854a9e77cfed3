"""Runs short coding cases through the default models.

python -m benchmarks.cases benchmarks/data/coding_cases_b.jsonl
"""

import datetime
import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from notecoder.code_systems.registry import load_coder
from notecoder.coders import default_bundle
from notecoder.coding.coder import Coder
from notecoder.coding.reply import Patient
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle


@cache
def default_coder(code_system: str) -> Coder:
    return load_coder(Bundle.open(default_bundle(code_system), "coding"), Backend())


def passes(case: dict[str, Any]) -> bool:
    request = case["request"]
    coded = default_coder(request.get("code_system", "icd9cm")).code(
        request["text"],
        setting=request.get("setting", "inpatient"),
        patient=Patient(**request.get("patient", {})),
        date=datetime.date.fromisoformat(request["date"]) if "date" in request else None,
    )
    codes = {s.code for s in coded.frequent + coded.few_zero_shot if s.recommended}
    rejected = any(code.startswith(prefix) for code in codes for prefix in case["reject"])
    leads = case.get("principal") in (None, coded.sequence.principal)
    return codes.issuperset(case["expect"]) and leads and not rejected


def main(paths: list[str]) -> None:
    for path in paths:
        cases = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
        print(f"{path}: {sum(map(passes, cases))} of {len(cases)} pass")


if __name__ == "__main__":
    main(sys.argv[1:])
