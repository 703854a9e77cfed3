"""Runs short coding cases through the default model.

python -m benchmarks.cases benchmarks/data/coding_cases_b.jsonl
"""

import json
import sys
from pathlib import Path
from typing import Any

from notecoder.code_systems.registry import load_coder
from notecoder.coding.coder import Coder
from notecoder.coding.reply import Patient
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle


def passes(case: dict[str, Any], coder: Coder) -> bool:
    request = case["request"]
    coded = coder.code(**request | {"patient": Patient(**request.get("patient", {}))})
    codes = {s.code for s in coded.frequent + coded.few_zero_shot if s.recommended}
    rejected = any(code.startswith(prefix) for code in codes for prefix in case["reject"])
    return codes.issuperset(case["expect"]) and not rejected


def main(paths: list[str]) -> None:
    coder = load_coder(Bundle.open(DEFAULT_MODELS / "coding", "coding"), Backend())
    for path in paths:
        cases = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
        print(f"{path}: {sum(passes(case, coder) for case in cases)} of {len(cases)} pass")


if __name__ == "__main__":
    main(sys.argv[1:])
