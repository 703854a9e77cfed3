"""The CPU time and peak memory of the costliest notes, at the longest length and a tenth of it.

python -m benchmarks.dense_notes
"""

import resource
import sys
import time

from notecoder.code_systems.registry import load_coder
from notecoder.coding.knowledge import Knowledge
from notecoder.documents.document import LONGEST_NOTE
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle

_PEAK_UNITS_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def repeated_texts(knowledge: Knowledge) -> dict[str, str]:
    labels = knowledge.labels
    commonest = sorted(labels.billable_labels, key=lambda leaf: -labels.counts[leaf])
    titles = [labels.titles[leaf] for leaf in commonest]
    return {
        "Abbreviations in one sentence": "HTN CKD CHF ",
        "The word with the most matches": "DCIS ",
        "One-word sentences": "OA. ",
        "Denials": "no CHF, no CKD, no MI. ",
        "Different diseases": ". ".join(titles),
        "Each blamed on a drug": " due to aspirin ".join(titles),
        "A list of drugs": "overdose of " + ", ".join(knowledge.tables.drugs),
        "Sites of spread": "colon cancer metastatic to liver, lung cancer ",
    }


def main() -> None:
    coder = load_coder(Bundle.open(DEFAULT_MODELS / "coding", "coding"), Backend())
    print("| Note | A tenth | Longest | Peak so far |\n|---|---|---|---|")
    for name, unit in repeated_texts(coder.knowledge).items():
        cells = []
        for length in (LONGEST_NOTE // 10, LONGEST_NOTE):
            started = time.process_time()
            coder.code((unit * (length // len(unit) + 1))[:length])
            cells.append(f"{time.process_time() - started:.2f} s")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // _PEAK_UNITS_A_MEGABYTE
        print("|", " | ".join([name, *cells, f"{peak} MB"]), "|", flush=True)


if __name__ == "__main__":
    main()
