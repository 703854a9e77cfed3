"""The CPU time and peak memory of a stay, at the longest length and a tenth of it.

python -m benchmarks.stays [--code-system icd9cm] [--characters 100000 1000000]
"""

import argparse
import datetime
import random
import resource
import sys
import time

from notecoder.claims.stay.coding import code_stay
from notecoder.claims.stay.stay import (
    LONGEST_STAY,
    MOST_DOCUMENTS,
    DocumentType,
    Stay,
    StayDocument,
)
from notecoder.code_systems.registry import CODE_SYSTEMS, load_coder
from notecoder.coders import default_bundle, loading_until_exit
from notecoder.coding.knowledge import Knowledge
from notecoder.documents.document import Document
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle

_PEAK_UNITS_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
_ADMITTED = datetime.date(2026, 1, 5)
_LENGTH = LONGEST_STAY // MOST_DOCUMENTS
_PROBLEMS = 300
_LINES = (
    "{}: improving, continue the present treatment and recheck in the morning.",
    "Possible {}, for which tests were sent today.",
    "There is no evidence of {} on the latest study.",
    "She slept {} hours, ate half of her meals and walked in the hall with the nurse.",
)


def long_stay(knowledge: Knowledge, characters: int) -> Stay:
    """Daily notes on a few hundred common problems, which is far more than one patient has."""
    labels, chance = knowledge.labels, random.Random(0)
    problems = [labels.titles[label] for label in knowledge.commonest_labels[:_PROBLEMS]]
    documents = []
    for day in range(characters // _LENGTH):
        text = "ASSESSMENT AND PLAN:"
        while len(text) < _LENGTH:
            line = chance.choice(_LINES)
            text += "\n" + line.format(day if line is _LINES[-1] else chance.choice(problems))
        date = _ADMITTED + datetime.timedelta(day)
        kind: DocumentType = "progress" if day else "history_and_physical"
        documents.append(StayDocument(Document(text[:_LENGTH]), kind, date))
    return Stay(documents, admitted=_ADMITTED)


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // _PEAK_UNITS_A_MEGABYTE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--code-system", choices=CODE_SYSTEMS, default="icd10cm")
    parser.add_argument("--characters", type=int, nargs="+", default=[100_000, LONGEST_STAY])
    args = parser.parse_args()
    with loading_until_exit():
        coder = load_coder(Bundle.open(default_bundle(args.code_system), "coding"), Backend())
    print("| Characters | Documents | CPU time | Peak so far |\n|---|---|---|---|")
    print(f"| 0 | 0 | | {_peak()} MB |")
    for characters in args.characters:
        stay = long_stay(coder.knowledge, characters)
        started = time.process_time()
        code_stay(coder, stay)
        seconds = time.process_time() - started
        print(f"| {characters:,} | {len(stay.documents)} | {seconds:.1f} s | {_peak()} MB |")


if __name__ == "__main__":
    main()
