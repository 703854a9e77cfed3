"""Open notes as a site's tables: python -m benchmarks.open_notes OPEN_DATA FOLDER

codiesp.csv is CodiEsp's 500 training cases, with their diagnoses mapped by the GEMs. open.csv adds
the project's model-labelled notes. open.vec.gz has a sentence encoder's vectors for their words.
"""

import argparse
import csv
import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

from notecoder.code_systems.icd9cm.notation import dotted, kind_of
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.vocabulary import UNKNOWN, Vocabulary
from notecoder.training.coding.labelled_notes import LabelledNote, read_labelled_notes
from notecoder.training.coding.open_data import FILES, OpenData
from notecoder.training.coding.options import open_bundle
from notecoder.training.coding.word_vectors import pretrained_vectors
from notecoder.training.sources.sample_notes import read_codiesp_cases

_PAPER_WIDTH = 300


def write_table(notes: Iterable[LabelledNote], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["text", "diagnoses", "procedures", "setting"])
        for note in notes:
            cells = [
                " ".join(code for code in note.codes if kind_of(code) == kind)
                for kind in ("diagnosis", "procedure")
            ]
            rows.writerow([note.text, *cells, note.setting])


def mapped_cases(folder: Path, knowledge: Knowledge) -> Iterator[LabelledNote]:
    """Where the GEMs offer a choice, the code that US hospitals use most is taken."""
    gems, labels = OpenData(folder).to_icd9, knowledge.labels
    uses = dict(zip(labels.codes, labels.counts, strict=True))
    for text, icd10_codes in read_codiesp_cases(folder / FILES["codiesp"]):
        codes = []
        for mapping in filter(None, map(gems.get, icd10_codes)):
            choices = [[dotted(c, "diagnosis") for c in found] for found in mapping.alternatives]
            codes += max(choices, key=lambda choice: uses.get(choice[0], 0))
        yield LabelledNote(text, "inpatient", list(dict.fromkeys(codes)), "codiesp")


def write_vectors(notes: Iterable[LabelledNote], knowledge: Knowledge, path: Path) -> None:
    word_of = knowledge.vocabulary.first_words()
    used = {term for note in notes for term in knowledge.reader.read(note.text).terms.tolist()}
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
    knowledge = Knowledge.load(open_bundle("default"))
    cases = list(mapped_cases(options.open_data, knowledge))
    notes = cases + read_labelled_notes(OpenData(options.open_data).mtsamples)
    write_table(cases, options.folder / "codiesp.csv")
    write_table(notes, options.folder / "open.csv")
    write_vectors(notes, knowledge, options.folder / "open.vec.gz")


if __name__ == "__main__":
    main()
