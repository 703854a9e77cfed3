"""The Table of Drugs and Chemicals, with the names that it lacks."""

from collections.abc import Iterable, Iterator

from notecoder.code_systems.icd10cm.rules.drug_names import DrugRow
from notecoder.coding.conventions.drug_names import LONGEST_DRUG_NAME
from notecoder.coding.match.lexicon import Source
from notecoder.text.note import NoteReader
from notecoder.text.tokens import tokenize
from notecoder.training.code_systems.icd10cm.phrases import StemFinder
from notecoder.training.coding.lexicon import Phrase
from notecoder.training.coding.phrase_text import read_phrase_lists
from notecoder.training.sources.index_terms import IndexEntry

_ACCIDENTAL, _ADVERSE, _UNDERDOSING = 0, 4, 5  # Of the table's six columns.


def drug_rows(table: Iterable[IndexEntry], stems: StemFinder) -> dict[str, DrugRow]:
    return {
        name.lower().removesuffix(" nec"): row
        for entry in table
        if len(entry.codes) > _UNDERDOSING and (row := _row(entry.codes[_ACCIDENTAL], stems))
        for name in entry.wordings()
    }


def newer_rows(stems: StemFinder) -> dict[str, DrugRow]:
    """Model-written names, each listed under its code for accidental poisoning."""
    # Here, since the yearly update runs without what the open data needs.
    from notecoder.training.code_systems.icd10cm.open_data import DATA

    listed = read_phrase_lists(DATA.glob("drugs.tsv"))
    return {name: row for code, name in listed if (row := _row(code, stems))}


def _row(accidental: str, stems: StemFinder) -> DrugRow | None:
    """The last digit of a drug's code is its column."""
    code = accidental[:7].rstrip("X")
    if not (poisoning := stems.stem(code)):
        return None
    is_drug = code < "T51"
    others = (stems.stem(f"{code[:-1]}{n + 1}") * is_drug for n in (_ADVERSE, _UNDERDOSING))
    return DrugRow(poisoning, *others)


def drug_phrases(rows: dict[str, DrugRow]) -> Iterator[Phrase]:
    for name, row in rows.items():
        for event in ("overdose", "poisoning", "ingestion"):
            yield Phrase(f"{name} {event}", row.poisoning, Source.TABLE)
        yield Phrase(f"{name} adverse effect", row.adverse_effect, Source.TABLE)


def drug_table(
    rows: dict[str, DrugRow], newer: dict[str, DrugRow], reader: NoteReader
) -> dict[str, list[str]]:
    """By each name's words as a note's are read. The table's own abbreviations are left as is."""
    named = [(tokenize(name).words, row) for name, row in rows.items()]
    named += [(reader.phrase_words(name), row) for name, row in newer.items()]
    return {" ".join(words): list(row) for words, row in named if len(words) <= LONGEST_DRUG_NAME}
