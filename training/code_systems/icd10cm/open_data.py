"""The folder of open data that the default ICD-10 model is built from, each part read once."""

import csv
import lzma
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree

from notecoder.code_systems.icd10cm.notation import dotted
from notecoder.coding.labels.space import LabelSpace
from notecoder.errors import UserError
from notecoder.training.code_systems.icd10cm.borrowed import Borrowed
from notecoder.training.code_systems.icd10cm.label_space import build_label_space, per_million
from notecoder.training.code_systems.icd10cm.sources import index, order, workbooks
from notecoder.training.code_systems.icd10cm.sources.edits import Editor
from notecoder.training.code_systems.icd10cm.sources.tabular import TabularEntry, read_tabular
from notecoder.training.sources.index_terms import IndexEntry
from notecoder.training.sources.synonyms import read_synonyms

EDITION = "FY2027"
PERIOD = ["2015-10-01", "2027-09-30"]
DATA = Path(__file__).with_name("data")  # The project's own.
FILES = {
    "diagnoses": "icd10cm-2026/icd10cm_order_2026.txt.xz",
    "tabular": "icd10cm-2026/icd10c-tabular-April-1-2026.xml.xz",
    "index": "icd10cm-2026/ICD10CM_2025_Index.csv.xz",
    "causes": "icd10cm-2026/icd10cm-eindex-April-1-2026-XML.xml.xz",
    "drugs": "icd10cm-2026/icd10cm-drug-April-1-2026-XML.xml.xz",
    "neoplasms": "icd10cm-2026/icd10cm-neoplasm-April-1-2026-XML.xml.xz",
    "conversions": "icd10cm-2026/ICD-10-CM-CONVERSION-TABLE-FY2026.xlsx",
    "new_titles": "icd10cm-2026/fy2027-titles.tsv",
    "retired_titles": "icd10cm-2026/retired-titles.tsv",
    "older_edition": "icd10cm-2017/ICD10CM_FY2017_Full_XML.zip",
    "procedures": "icd10pcs-2026/icd10pcs_order_2026.txt.xz",
    "procedure_index": "icd10pcs-2026/icd10pcs_index_2025.xml.xz",
    "diagnosis_edits": "mce-v44/mce-v44-icd10cm.tsv.xz",
    "procedure_edits": "mce-v44/mce-v44-icd10pcs.tsv.xz",
    "poa_exempt": "mce-v44/POAexemptCodesFY26.txt.xz",
    "procedure_map": "gems/gem_i9pcs.txt",
    "procedure_map_back": "gems/gem_pcsi9.txt",
    "counts": "icd10-frequencies",
}


class OpenData:
    def __init__(self, folder: Path) -> None:
        if missing := [name for name in FILES.values() if not (folder / name).exists()]:
            raise UserError(f"{folder} lacks {', '.join(missing)}. See docs/training.md.")
        self.folder, self.borrowed = folder, Borrowed(folder)

    def read(self, part: str) -> bytes:
        path = self.folder / FILES[part]
        return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()

    def _text(self, part: str) -> str:
        return self.read(part).decode("utf-8-sig", errors="replace")

    def _rows(self, part: str) -> Iterable[dict[str, str]]:
        return csv.DictReader(self._text(part).splitlines(), delimiter="\t")

    def _index(self, part: str) -> list[IndexEntry]:
        return index.read_index(ElementTree.fromstring(self.read(part)))

    @cached_property
    def tabular(self) -> dict[str, TabularEntry]:
        return read_tabular(ElementTree.fromstring(self.read("tabular")))

    @cached_property
    def editor(self) -> Editor:
        editor = Editor()
        editor.read(self._text("diagnosis_edits"), dotted)
        editor.read(self._text("procedure_edits"), str)
        return editor

    @cached_property
    def poa_exempt(self) -> list[str]:
        return [row["POAexemptCode"].strip() for row in self._rows("poa_exempt")]

    @cached_property
    def listed(self) -> dict[str, order.Listed]:
        """Every code and heading that has a title, of any year."""
        listed = order.read_diagnoses(self._text("diagnoses"))
        for part in ("retired_titles", "new_titles"):
            for row in self._rows(part):
                listed[dotted(row["code"])] = order.Listed(False, row["title"])
        listed |= order.read_procedures(self._text("procedures"))
        ever = self.editor.lifetimes
        return {code: entry._replace(billable=code in ever) for code, entry in listed.items()}

    @cached_property
    def predecessors(self) -> dict[str, list[str]]:
        return workbooks.read_predecessors(self.folder / FILES["conversions"])

    @cached_property
    def counts(self) -> Counter[str]:
        counts = workbooks.read_counts(sorted((self.folder / FILES["counts"]).glob("*.xlsx")))
        return counts + self.borrowed.external_causes(counts)

    @cached_property
    def _counted_labels(self) -> tuple[LabelSpace, list[float]]:
        labels = build_label_space(
            self.listed, self.tabular, self.editor.lifetimes, self.predecessors, self.counts
        )
        return replace(labels, period=PERIOD), per_million(labels, self.counts)

    @property
    def labels(self) -> LabelSpace:
        return self._counted_labels[0]

    @property
    def rates(self) -> list[float]:
        """Each label's uses a million, not rounded."""
        return self._counted_labels[1]

    @cached_property
    def index(self) -> list[IndexEntry]:
        """The newer index lacks manifestation codes, which the older one supplies."""
        with zipfile.ZipFile(self.folder / FILES["older_edition"]) as files:
            name = next(name for name in files.namelist() if "_index_" in name)
            older = index.read_index(ElementTree.fromstring(files.read(name)))
        newer = index.read_index_csv(self._text("index"))
        known = {entry.path for entry in newer}
        kept = [entry for entry in older if len(entry.codes) > 1 or entry.path not in known]
        return newer + kept + self._index("causes")

    @cached_property
    def drugs(self) -> list[IndexEntry]:
        return self._index("drugs")

    @cached_property
    def neoplasms(self) -> list[IndexEntry]:
        return self._index("neoplasms")

    @cached_property
    def synonyms(self) -> list[tuple[str, str]]:
        return read_synonyms(self.folder, "icd10cm")
