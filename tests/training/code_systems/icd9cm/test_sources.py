"""Each reader, on a few invented lines in its publisher's layout."""

import bz2
import gzip
import json
import lzma
import zipfile

import pytest

from notecoder.errors import UserError
from notecoder.training.code_systems.icd9cm.open_data import OpenData
from notecoder.training.code_systems.icd9cm.sources.icd9_index import read_index
from notecoder.training.code_systems.icd9cm.sources.icd9_tabular import read_tabular
from notecoder.training.code_systems.icd9cm.sources.icd10 import read_icd10_terms
from notecoder.training.code_systems.icd9cm.sources.mce import read_edits
from notecoder.training.code_systems.icd9cm.sources.nhds import read_discharges
from notecoder.training.sources.abbreviations import read_clear_senses
from notecoder.training.sources.gems import read_gems
from notecoder.training.sources.synonyms import (
    read_disease_ontology,
    read_nlm_conditions,
)


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def rtf(tmp_path, *lines):
    """A line's leading spaces are its level, written as a hanging indent."""
    body = "".join(
        rf"\pard\plain \ql \fi-720\li{720 + 360 * (len(line) - len(line.lstrip()))}\ri0 "
        + "{"
        + line.strip().replace("\t", r"\tab ")
        + r"\par }"
        for line in lines
    )
    return zipped(tmp_path / "file.zip", {"file.rtf": r"{\rtf1\ansi " + body + "}"})


def test_index_levels_brackets_notes_and_references(tmp_path):
    entries = read_index(
        rtf(
            tmp_path,
            "Wobble, wobbly (mild) 781.2",
            "Note\tAdd a fifth digit:",
            "0\tsite not given",
            " knee 718.8",
            "  diabetic 250.6 [713.5]",
            " ankle (see also",
            " Sprain)\t718.87\t-\t-",
            "Teeter - see Wobble, knee",
        )
    )
    assert [(entry.wordings(), entry.codes) for entry in entries] == [
        (["Wobble", "wobbly"], ("781.2",)),
        (["Wobble knee", "wobbly knee"], ("718.8",)),
        (["Wobble knee diabetic", "wobbly knee diabetic"], ("250.6", "713.5")),
        (["Wobble ankle", "wobbly ankle"], ("718.87", "-", "-")),
        (["Teeter"], ("718.8",)),
    ]


def test_tabular_inclusions_and_notes(tmp_path):
    lines = [
        "781.2\tWobble",
        " Gait:",
        "  tipsy",
        " Code first the cause (250.6, 330.0-337.9)",
        " Excludes:\tsway (780.4)",
        " lurch (781.3)",
        "781.3\tLurch",
    ]
    entry = read_tabular(rtf(tmp_path, *lines))["781.2"]
    assert (entry.title, entry.inclusions) == ("Wobble", ["Gait tipsy"])
    assert (entry.code_first, entry.excludes) == (["250.6", "330.0-337.9"], ["780.4", "781.3"])


def test_icd10_index_and_titles(tmp_path):
    index = """<i><mainTerm><title>Wobble<nemod>(mild)</nemod></title>
        <term><title>knee</title><code>M25.36-</code></term></mainTerm></i>"""
    tabular = "<t><diag><name>R26.0</name><desc>Tipsy gait</desc></diag></t>"
    archive = zipped(tmp_path / "x.zip", {"a_index_1.xml": index, "a_tabular_1.xml": tabular})
    found = [(entry.wordings(), entry.codes) for entry in read_icd10_terms(archive)]
    assert found == [(["Wobble knee"], ("M2536",)), (["Tipsy gait"], ("R260",))]


def test_gems_alternatives_and_combinations(tmp_path):
    rows = ["1 A 00000", "2 B 10111", "2 C 10112", "2 D 10112", "3 NoDx 11000"]
    (tmp_path / "gem").write_text("\n".join(rows))
    assert read_gems(tmp_path / "gem") == {
        "1": (False, [["A"]]),
        "2": (True, [["B", "C"], ["B", "D"]]),
    }


def test_nhds_keeps_zeros_and_kinds_apart(tmp_path):
    line = "1012062".ljust(27) + "4019-0389-E8889".ljust(75) + "40190117640-".ljust(40)
    (tmp_path / "nhds").write_bytes(bz2.compress(line.encode()))
    (discharge,) = read_discharges(tmp_path / "nhds")
    assert discharge.age == 0.5
    assert discharge.codes == ["401.9", "038.9", "E888.9", "40.19", "01.17", "64.0"]


def test_only_abbreviations_with_one_clear_sense_are_kept(tmp_path):
    rows = ["abbreviation\tsense\tfrequency", "wob\twobble (gait)\t0.95", "wob\twork\t0.05"]
    (tmp_path / "vanderbilt_a.txt").write_text(
        "\n".join([*rows, "tip\ttipsy\t0.5", "tip\ttop\t0.5"])
    )
    assert read_clear_senses(tmp_path) == {"wob": "wobble"}


def test_edits(tmp_path):
    rows = ["MCE_Edit_Type\tICD_Code_Type\tICD_Code", "Male_Only\tD\t6000", "Male_Only\tP\t6011"]
    (tmp_path / "mce").write_text("\n".join(rows))
    assert read_edits(tmp_path / "mce") == {"male_only": ["600.0", "60.11"]}


def test_missing_open_data_is_named(tmp_path):
    with pytest.raises(UserError, match="nhds-2010"):
        OpenData(tmp_path)


def test_a_condition_gives_its_names_if_it_has_a_code(tmp_path):
    conditions = [
        {"primary_name": "Creak", "synonyms": ["Squeak"], "term_icd9_code": "715.90"},
        {"primary_name": "Hum", "synonyms": [], "term_icd9_code": None},
    ]
    path = tmp_path / "conditions.json.xz"
    path.write_bytes(lzma.compress(json.dumps(conditions).encode()))
    assert list(read_nlm_conditions(path, "icd9cm")) == [("Creak", "715.90"), ("Squeak", "715.90")]


def test_a_disease_gives_its_exact_names_if_it_has_one_code(tmp_path):
    terms = [
        'name: creak\nsynonym: "squeak" EXACT []\nsynonym: "noise" BROAD []\nxref: ICD9CM:715.9',
        "name: hum\nxref: ICD9CM:388.30\nxref: ICD9CM:388.31",
        "name: obsolete rattle\nxref: ICD9CM:786.09\nis_obsolete: true",
    ]
    path = tmp_path / "diseases.obo.gz"
    path.write_bytes(gzip.compress("".join(f"[Term]\n{term}\n\n" for term in terms).encode()))
    assert list(read_disease_ontology(path, "icd9cm")) == [("creak", "715.9"), ("squeak", "715.9")]
