"""The folder of open data that the default coding model is built from, each part read once."""

from collections import Counter
from functools import cached_property
from pathlib import Path

from notecoder.coding.labels.space import LabelSpace
from notecoder.errors import UserError
from notecoder.training.code_systems.icd9cm.label_space import build_label_space
from notecoder.training.code_systems.icd9cm.sources import icd9_index, icd10, mce, nhds
from notecoder.training.code_systems.icd9cm.sources.icd9_tabular import TabularEntry, read_tabular
from notecoder.training.coding.usage import Discharge
from notecoder.training.sources import abbreviations, gems, sample_notes
from notecoder.training.sources.index_terms import IndexEntry
from notecoder.training.sources.synonyms import read_synonyms

EDITION = "v32"
DATA = Path(__file__).with_name("data")  # The project's own.
FILES = {
    "diseases": "icd9cm-2012/Dindex12.zip",
    "procedures": "icd9cm-2012/Pindex12.zip",
    "causes": "icd9cm-2012/Eindex12.zip",
    "drugs": "icd9cm-2012/Ddrugs12.zip",
    "disease_list": "icd9cm-2012/Dtab12.zip",
    "procedure_list": "icd9cm-2012/Ptab12.zip",
    "icd10": "icd10cm-2017/ICD10CM_FY2017_Full_XML.zip",
    "to_icd9": "gems/2018_I10gem.txt",
    "to_icd10": "gems/2018_I9gem.txt",
    "edits": "mce-v32/MCE_Simple_Code_Edits_v32.txt",
    "nhds": "nhds-2010/NHDS10.PU.txt.bz2",
    "abbreviations": "abbreviations",
    "mtsamples": "mtsamples/notes.jsonl.gz",
    "codiesp": "codiesp/codiesp-train-en.tar.gz",
}


class OpenData:
    def __init__(self, folder: Path) -> None:
        if missing := [name for name in FILES.values() if not (folder / name).exists()]:
            raise UserError(f"{folder} lacks {', '.join(missing)}. See docs/training.md.")
        self._folder = folder
        self._paths = {part: folder / name for part, name in FILES.items()}

    @cached_property
    def discharges(self) -> list[Discharge]:
        return nhds.read_discharges(self._paths["nhds"])

    @cached_property
    def tabular(self) -> dict[str, TabularEntry]:
        diseases = read_tabular(self._paths["disease_list"])
        return diseases | read_tabular(self._paths["procedure_list"])

    @cached_property
    def labels(self) -> LabelSpace:
        counts = Counter(code for discharge in self.discharges for code in discharge.codes)
        return build_label_space(counts, {code: e.title for code, e in self.tabular.items()})

    @cached_property
    def index(self) -> list[IndexEntry]:
        parts = ("diseases", "procedures", "causes")
        return [entry for part in parts for entry in icd9_index.read_index(self._paths[part])]

    @cached_property
    def drugs(self) -> list[IndexEntry]:
        return icd9_index.read_index(self._paths["drugs"])

    @cached_property
    def icd10_terms(self) -> list[IndexEntry]:
        return icd10.read_icd10_terms(self._paths["icd10"])

    @cached_property
    def synonyms(self) -> list[tuple[str, str]]:
        """Each name, with its code."""
        return read_synonyms(self._folder, "icd9cm")

    @cached_property
    def to_icd9(self) -> dict[str, gems.Mapping]:
        return gems.read_gems(self._paths["to_icd9"])

    @cached_property
    def to_icd10(self) -> dict[str, gems.Mapping]:
        return gems.read_gems(self._paths["to_icd10"])

    @cached_property
    def edits(self) -> dict[str, list[str]]:
        return mce.read_edits(self._paths["edits"])

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        return abbreviations.read_clear_senses(self._paths["abbreviations"])

    @cached_property
    def mtsamples(self) -> list[str]:
        return sample_notes.read_mtsamples(self._paths["mtsamples"])

    @cached_property
    def case_reports(self) -> list[str]:
        return sample_notes.read_codiesp_texts(self._paths["codiesp"])
