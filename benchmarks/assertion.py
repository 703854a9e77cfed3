"""Scores the assertion reader on the ConText kit (Chapman et al.).

python -m benchmarks.assertion rsAnnotations-1-120-random.txt
"""

import re
import sys
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from notecoder.reader.reader import default_reader
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import FAMILY, HISTORICAL, HYPOTHETICAL, NEGATED, SOMEONE_ELSE
from notecoder.text.note import NoteReader

# Each flag, the kit's column for it, and the values there that mean it.
FLAGS = {
    "negated": (NEGATED, 4, {"Negated"}),
    "historical": (HISTORICAL, 5, {"Historical"}),
    "hypothetical": (HYPOTHETICAL, 5, {"Not particular"}),
    "someone else's": (FAMILY | SOMEONE_ELSE, 6, {"Family member", "Other"}),
}


def flags_of(phrase: str, sentence: str, reader: NoteReader) -> int:
    """The kit writes the phrase in capitals in its sentence. One that isn't there gets no flag."""
    pattern = r"\s+".join(map(re.escape, phrase.upper().split()))
    found = re.search(pattern, sentence) or re.search(pattern, sentence, re.IGNORECASE)
    if found is None:
        return 0
    note = reader.read(sentence)
    # Its first word, because some phrases hold a cue of their own: "supple without masses".
    return int(default_reader()(note).flags()[note.ends > found.start()][:1].sum())


def main(kit: Path) -> None:
    reader = NoteReader(Abbreviations({}))
    rows = [line.split("\t") for line in kit.read_text(encoding="latin-1").splitlines()]
    found = [flags_of(row[2], row[3], reader) for row in rows]
    print("| Assertion | Phrases | Precision | Recall | F1 |\n|---|---|---|---|---|")
    for name, (flag, column, values) in FLAGS.items():
        marked = [row[column].strip() in values for row in rows]
        scores = precision_recall_fscore_support(
            marked, [bool(f & flag) for f in found], average="binary"
        )
        print(f"| {name} | {sum(marked)} |", *(f"{score:.3f} |" for score in scores[:3]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
