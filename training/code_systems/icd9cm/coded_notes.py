"""Notes with their ICD-9-CM codes."""

from pathlib import Path

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.notation import dotted
from notecoder.training.code_systems.icd9cm.open_data import DATA, FILES, OpenData
from notecoder.training.coding.labelled_notes import LabelledNote, read_labelled_notes
from notecoder.training.reader.marks import read_notes
from notecoder.training.sources.sample_notes import read_codiesp_cases

# The other chapters' codes depend on more than a name.
CODED_BY_NAME = CodeSet("001-629 680-759")


def labelled_notes(open_data: Path | None) -> list[LabelledNote]:
    notes = read_labelled_notes(DATA, OpenData(open_data).mtsamples if open_data else ())
    for note in read_notes():
        codes = dict.fromkeys(code for mark in note.marks for code, _ in mark.codes if code != "-")
        notes.append(LabelledNote(note.text, note.setting, list(codes), "ehr"))
    return notes


def coded_cases(open_data: Path) -> list[LabelledNote]:
    """CodiEsp's, mapped by the GEMs. Of a choice, the code that US hospitals use most is taken."""
    data, cases = OpenData(open_data), []
    uses = dict(zip(data.labels.codes, data.labels.counts, strict=True))
    for text, icd10_codes in read_codiesp_cases(open_data / FILES["codiesp"]):
        codes = []
        for mapping in filter(None, map(data.to_icd9.get, icd10_codes)):
            choices = [[dotted(c, "diagnosis") for c in found] for found in mapping.alternatives]
            codes += max(choices, key=lambda choice: uses.get(choice[0], 0))
        cases.append(LabelledNote(text, "inpatient", list(dict.fromkeys(codes)), "codiesp"))
    return cases
