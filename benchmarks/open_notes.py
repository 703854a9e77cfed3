"""Open notes as a site's tables: python -m benchmarks.open_notes OPEN_DATA FOLDER

codiesp.csv is CodiEsp's 500 training cases, with their diagnoses mapped by the GEMs. open.csv adds
the project's model-labelled notes. open.vec.gz has a sentence encoder's vectors for their words.
"""

import argparse
import csv
import gzip
from collections.abc import Iterable
from pathlib import Path

from notecoder.code_systems.registry import CODE_SYSTEMS, load_knowledge
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.vocabulary import UNKNOWN, Vocabulary
from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.options import open_bundle
from notecoder.training.coding.word_vectors import pretrained_vectors

_PAPER_WIDTH = 300


def write_table(notes: Iterable[LabelledNote], path: Path) -> None:
    kind_of = CODE_SYSTEMS["icd9cm"].notation.kind_of
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["text", "diagnoses", "procedures", "setting"])
        for note in notes:
            cells = [
                " ".join(code for code in note.codes if kind_of(code) == kind)
                for kind in ("diagnosis", "procedure")
            ]
            rows.writerow([note.text, *cells, note.setting])


def write_vectors(notes: Iterable[LabelledNote], knowledge: Knowledge, path: Path) -> None:
    word_of = knowledge.vocabulary.first_words()
    used = {
        term for note in notes for term in knowledge.phrase_finder.find(note.text).terms.tolist()
    }
    words = [
        word_of[t] for t in sorted(used.union(knowledge.titles.ravel().tolist())) if t > UNKNOWN
    ]
    terms = {word: term for term, word in enumerate(words, UNKNOWN + 1)}
    vectors = pretrained_vectors(Vocabulary(terms, {}, {}, {}, []), _PAPER_WIDTH)
    with gzip.open(path, "wt", encoding="utf-8") as file:
        for word, term in terms.items():
            print(word, *(f"{number:.2f}" for number in vectors[term]), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("open_data", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if any(options.folder.iterdir()):
        parser.error(f"{options.folder} is not empty.")
    knowledge = load_knowledge(open_bundle("default"))
    cases = DEFAULT_SYSTEM.coded_cases(options.open_data)
    notes = cases + DEFAULT_SYSTEM.labelled_notes(options.open_data)
    write_table(cases, options.folder / "codiesp.csv")
    write_table(notes, options.folder / "open.csv")
    write_vectors(notes, knowledge, options.folder / "open.vec.gz")


if __name__ == "__main__":
    main()
