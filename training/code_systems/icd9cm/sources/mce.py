"""The Medicare Code Editor's lists: who a code can apply to, and which codes may not lead."""

import csv
from collections import defaultdict
from pathlib import Path

from notecoder.code_systems.icd9cm.notation import dotted


def read_edits(path: Path) -> dict[str, list[str]]:
    """Codes by edit, such as "female_only" or "principal_manifestation"."""
    edits = defaultdict(list)
    with path.open(encoding="latin-1", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            is_diagnosis = row["ICD_Code_Type"] == "D"
            code = dotted(row["ICD_Code"].strip(), "diagnosis" if is_diagnosis else "procedure")
            edits[row["MCE_Edit_Type"].lower()].append(code)
    return dict(edits)
