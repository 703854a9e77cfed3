"""Notes with their ICD-10 codes."""

from pathlib import Path

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.notation import dotted
from notecoder.training.code_systems.icd10cm.borrowed import labelled_texts
from notecoder.training.code_systems.icd10cm.open_data import DATA
from notecoder.training.coding.labelled_notes import LabelledNote, read_labelled_notes
from notecoder.training.reader.marks import read_notes
from notecoder.training.sources.sample_notes import read_codiesp_cases

# The other chapters' codes depend on more than a name.
CODED_BY_NAME = CodeSet("A00-N99 Q00-Q99")


def labelled_notes(open_data: Path | None) -> list[LabelledNote]:
    notes = read_labelled_notes(DATA, labelled_texts(open_data))
    for note in read_notes():
        codes = dict.fromkeys(code for mark in note.marks for _, code in mark.codes if code != "-")
        notes.append(LabelledNote(note.text, note.setting, list(codes), "ehr"))
    return notes


def coded_cases(open_data: Path) -> list[LabelledNote]:
    cases = read_codiesp_cases(open_data / "codiesp/codiesp-train-en.tar.gz")
    return [
        LabelledNote(text, "inpatient", [dotted(code) for code in codes], "codiesp")
        for text, codes in cases
    ]
