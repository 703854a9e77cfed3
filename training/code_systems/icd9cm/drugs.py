"""The Table of Drugs and Chemicals, with the names that came into use after it."""

from collections.abc import Iterator

from notecoder.code_systems.icd9cm.rules.drug_names import DrugRow
from notecoder.coding.conventions.drug_names import LONGEST_DRUG_NAME
from notecoder.text.note import NoteReader
from notecoder.text.tokens import tokenize
from notecoder.training.code_systems.icd9cm.open_data import DATA, OpenData

NEWER_DRUGS = DATA / "drugs.tsv"


def drug_rows(data: OpenData) -> dict[str, DrugRow]:
    rows = {
        name.lower().removesuffix(" nec"): DrugRow(*entry.codes)
        for entry in data.drugs
        if len(entry.codes) == len(DrugRow._fields)
        for name in entry.wordings()
    }
    return rows | {name.lower(): row for name, row in _newer_rows()}


def drug_table(data: OpenData, reader: NoteReader) -> dict[str, list[str]]:
    """By each name's words as a note's are read, one space apart."""
    named = [(tokenize(name).words, row) for name, row in drug_rows(data).items()]
    # Not the table's own abbreviations: its PCP is a drug, and a note's is a physician.
    named += [(reader.phrase_words(name), row) for name, row in _newer_rows()]
    return {" ".join(words): list(row) for words, row in named if len(words) <= LONGEST_DRUG_NAME}


def _newer_rows() -> Iterator[tuple[str, DrugRow]]:
    for line in NEWER_DRUGS.read_text(encoding="utf-8").splitlines():
        *codes, names = line.split("\t")
        yield from ((name.strip(), DrugRow(*codes)) for name in names.split("|"))
