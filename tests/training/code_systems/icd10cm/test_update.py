"""The yearly update, its source readers and the label space, on tiny written files."""

import datetime
import io
import lzma
import shutil
import stat
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

from notecoder.code_systems.icd10cm.system import ICD10CM
from notecoder.code_systems.registry import load_coder, load_knowledge
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import AGE_BANDS, PAIR_BASE, PROCEDURE, LabelFacts
from notecoder.coding.labels.tables import CodeTables
from notecoder.coding.labels.titles import title_terms
from notecoder.coding.match.lexicon import Source
from notecoder.coding.match.vocabulary import Vocabulary
from notecoder.errors import UserError
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import CARD, DEFAULT_MODELS, Bundle, Manifest, read_manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.text.tokens import tokenize
from notecoder.training.code_systems.icd10cm.label_space import build_label_space
from notecoder.training.code_systems.icd10cm.sources import (
    index,
    order,
    pcs_index,
    tabular_codes,
    workbooks,
)
from notecoder.training.code_systems.icd10cm.sources.edits import Editor
from notecoder.training.code_systems.icd10cm.sources.tabular import read_tabular
from notecoder.training.code_systems.update_command import update_codes
from notecoder.training.coding.knowledge import write_knowledge
from notecoder.training.coding.lexicon import Wording, compile_lexicon

SHIPPED = DEFAULT_MODELS / "icd10cm"
BEFORE, AFTER = datetime.date(2030, 9, 30), datetime.date(2030, 10, 1)
OCTOBER, APRIL = "2030-10-01", "2031-04-01"
SEVENTHS = {"A": "initial encounter", "D": "subsequent encounter"}

OLD = {
    "A00": "Cholera",
    "A00.9": "Cholera, unspecified",
    "H92": "Otalgia",
    "H92.01": "Otalgia, right ear",
    "H92.09": "Otalgia, unspecified ear",
    "M54": "Dorsalgia",
    "M54.5": "Low back pain",
    "N50": "Other disorders of male genital organs",
    "N50.8": "Other specified disorders of male genital organs",
    "N50.9": "Disorder of male genital organs, unspecified",
    "S16": "Injury of neck muscle",
    "S16.1": "Strain of neck muscle",
    "Z99": "Dependence on machines",
    "Z99.2": "Dependence on renal dialysis",
}
NEW = OLD | {
    "A00.9": "Asiatic cholera, unspecified",
    "H92.02": "Otalgia, left ear",
    "M54.50": "Low back pain, unspecified",
    "M54.51": "Vertebrogenic low back pain",
    "N50.A": "Scrotal calcinosis",
    "S16.3": "Hematoma of neck muscle",
    "Z98": "Frobnication status",
    "Z98.1": "Frobnicator in place",
}
OLD_PROCEDURES = {
    "0DT": "Gastrointestinal System, Resection",
    "0DTJ0ZZ": "Resection of Appendix, Open Approach",
    "0DTJ7ZZ": "Resection of Appendix, Via Natural or Artificial Opening",
    "0FT": "Hepatobiliary System, Resection",
    "0FT40ZZ": "Resection of Gallbladder, Open Approach",
}
NEW_PROCEDURES = {c: title for c, title in OLD_PROCEDURES.items() if c != "0DTJ7ZZ"} | {
    "0DTJ4ZZ": "Resection of Appendix, Percutaneous Endoscopic Approach",
    "0FTG0ZZ": "Resection of Pancreas, Open Approach",
}
NOTES = {
    "N50.A": "<inclusionTerm><note>Calcified scrotal nodules</note></inclusionTerm>"
    "<excludes1><note>cholera (A00.-)</note></excludes1>",
    "S16": "<sevenChrDef>"
    + "".join(f'<extension char="{c}">{words}</extension>' for c, words in SEVENTHS.items())
    + "</sevenChrDef>",
}
INDEX = """<ICD10CM.index><version>2031</version><letter><mainTerm><title>Stone<nemod>(s)</nemod>
</title><term><title>scrotum</title><code>N50.A</code></term></mainTerm></letter></ICD10CM.index>"""
DRUGS = """<ICD10CM.index><indexHeading><head>Poisoning</head></indexHeading><mainTerm>
<title>Newzolam</title><cell>T42.4X1</cell><cell>--</cell><cell>--</cell><cell>--</cell>
<cell>--</cell><cell>--</cell></mainTerm></ICD10CM.index>"""


def rows_of(titles):
    """Each code, whether it is billable, and its title."""
    for code, title in sorted(titles.items()):
        is_leaf = not any(other != code and other.startswith(code) for other in titles)
        yield code.replace(".", ""), is_leaf and code[0] != "S", title
        if is_leaf and code[0] == "S":
            for seventh, words in SEVENTHS.items():
                yield code.replace(".", "").ljust(6, "X") + seventh, True, f"{title}, {words}"


def order_file(titles):
    return "".join(
        f"{number:05} {code:7} {billable:d} {title[:60]:60} {title}\r\n"
        for number, (code, billable, title) in enumerate(rows_of(titles), 1)
    )


def codes_file(titles):
    return "".join(f"{code:7} {title}\n" for code, billable, title in rows_of(titles) if billable)


def tabular_file(titles, year=2031):
    def diags(above):
        below = [code for code in titles if code.startswith(above) and code != above]
        return "".join(
            f"<diag><name>{code}</name><desc>{titles[code]}</desc>{NOTES.get(code, '')}"
            f"{diags(code)}</diag>"
            for code in below
            if not any(code != other and code.startswith(other) for other in below)
        )

    return (
        f"<ICD10CM.tabular><version>{year}</version><chapter><desc>Diseases (A00-Z99)</desc>"
        f'<section id="A00-Z98"><desc>All (A00-Z98)</desc>{diags("")}</section></chapter>'
        "</ICD10CM.tabular>"
    )


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def archive(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as files:
        for name, member in members.items():
            files.writestr(f"folder/{name}", member)
    return content.getvalue()


CONVERSIONS = workbook(
    ["The FY 2031 Conversion Table"],
    ["Current code assignment", "Effective", "Previous Code(s) Assignment"],
    ["N50.A", 2030, "N50.8"],
    ["Z98.1", 2030, "Categories Z90-Z99"],
)


def label_space(titles, lifetimes=None, predecessors=None, counts=None):
    listed = order.read_diagnoses(order_file(titles))
    listed |= order.read_procedures(order_file(OLD_PROCEDURES))
    listed |= {code: listed[code]._replace(billable=True) for code in lifetimes or {}}
    tabular = read_tabular(ElementTree.fromstring(tabular_file(titles)))
    return build_label_space(listed, tabular, lifetimes or {}, predecessors or {}, Counter(counts))


def tiny_knowledge(vocabulary=None, traits=4):
    labels = label_space(OLD, counts={"M54.5": 9, "N50.8": 1})
    labels = replace(labels, period=["2015-10-01", BEFORE.isoformat()])
    ranked = np.array([b and labels.stems[n] == n for n, b in enumerate(labels.billable)])
    named = [(labels.codes[stem], labels.titles[stem]) for stem in np.flatnonzero(ranked)]
    named += [("M54.5", "lumbago"), ("N50.8", "scrotal calcinosis")]
    wordings = [
        Wording(tokenize(text).words, labels.index[code], Source.CLINICIAN, -1)
        for code, text in named
    ]
    words = [
        word for text in [*labels.titles, *dict(named).values()] for word in tokenize(text).words
    ]
    vocabulary = (vocabulary or Vocabulary({"history": 2}, {}, {}, {}, [])).with_words(words)
    vocabulary = replace(
        vocabulary, terms={w: int(vocabulary.encode([w])[0]) for w in words} | vocabulary.terms
    )
    categories = np.unique([code[:3] for code in labels.codes], return_inverse=True)[1]
    zeros, no_pairs = np.zeros(len(labels), np.float32), np.zeros(0, np.int64)
    facts = LabelFacts(
        ranked=ranked,
        log_uses=ranked * np.float32(4),
        principal_share=np.linspace(0, 1, len(labels), dtype=np.float32),
        age_log_ratio=np.outer(zeros, np.ones(len(AGE_BANDS), np.float32)),
        cooccurrence=np.outer(zeros, zeros[:2]),
        category=categories,
        parent=np.array([(above or [-1])[0] for above in labels.parents]),
        role=np.array([PROCEDURE * code[0].isdigit() for code in labels.codes]),
        symptom=zeros > 0,
        traits=np.zeros((len(labels), traits), np.float32),
        excluded_by=no_pairs,
        coded_with=np.array([labels.index["N50.8"] * PAIR_BASE + labels.index["Z99.2"]]),
        explained_by=no_pairs,
    )
    edits = {"male_only": ["N50.8", "N50.9"], "poa_exempt": ["Z99.2"]}
    tables = CodeTables(edits, {"oldazepam": ["A00.9", "", ""]}, {"M54.5": "S16"}, {}, {}, {}, {})
    lexicon = compile_lexicon(wordings, labels, categories, vocabulary)
    titles = title_terms(labels.titles, vocabulary)
    return Knowledge(ICD10CM, "FY2030", labels, tables, vocabulary, lexicon, facts, titles)


def tiny_bundle(folder, public=True, **training_data):
    coding = read_manifest(SHIPPED).coding.model_copy(update={"edition": "FY2030"})
    manifest = Manifest(task="coding", name="tiny", coding=coding, training_data=training_data)
    with write_bundle(folder, manifest, public=public) as writer:
        write_knowledge(tiny_knowledge(), writer)
        writer.arrays("ranker", {"weights": np.arange(3)})
        writer.card("# tiny\n\nIts own card.\n")
    return folder


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return tiny_bundle(tmp_path_factory.mktemp("start"))


def update(start, folder, *contents, effective=None, confirm=0):
    """The files' names say nothing of what they are."""
    (files := folder / f"files{len(list(folder.iterdir()))}").mkdir()
    for number, content in enumerate(contents):
        (files / f"{number}.dat").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
    day = datetime.datetime.fromisoformat(effective) if effective else None
    update_codes([files], folder / "out", start, day, confirm)
    return load_knowledge(Bundle.open(folder / "out", "coding"))


def valid(knowledge, day, kind="diagnosis"):
    labels = knowledge.labels
    codes = (code for code in labels.codes if labels.is_valid(code, day))
    return {code.replace(".", "") for code in codes if knowledge.kind_of(code) == kind}


def billable(titles):
    return {code for code, is_billable, _ in rows_of(titles) if is_billable}


def named(knowledge, phrase):
    """The codes that have just this phrase."""
    lexicon = knowledge.lexicon
    terms = {t for t in knowledge.vocabulary.encode(phrase.split()) if lexicon.term_weights[t]}
    rows = [n for n, row in enumerate(lexicon.terms.tolist()) if set(row) - {0} == terms]
    return {knowledge.labels.codes[label] for label in lexicon.label[rows]}


YEAR = archive(
    inner=archive(a=order_file(NEW), b=codes_file(NEW), c="Add:    N50A  Scrotal calcinosis\n"),
    d=lzma.compress(tabular_file(NEW).encode()),
    e=INDEX,
    f=CONVERSIONS,
    g=b"%PDF-1.7 \xff\xfe",
)


@pytest.fixture(scope="module")
def updated(start, tmp_path_factory):
    folder = tmp_path_factory.mktemp("updated")
    return update(start, folder, YEAR), folder / "out"


@pytest.fixture
def new(updated):
    return updated[0]


def test_each_day_has_its_own_code_set(new):
    assert (valid(new, BEFORE), valid(new, AFTER)) == (billable(OLD), billable(NEW))
    assert (new.edition, new.labels.period) == ("FY2031", ["2015-10-01", "2031-09-30"])
    assert valid(new, AFTER, "procedure") == billable(OLD_PROCEDURES)
    assert new.labels.title("A00.9") == "Asiatic cholera, unspecified"


def test_numbers_and_weights_are_kept(start, updated):
    (new, out), old = updated, load_knowledge(Bundle.open(start, "coding"))
    labels, phrases = len(old.labels), len(old.lexicon.label)
    assert new.labels.codes[:labels] == old.labels.codes
    assert new.labels.stems[:labels] == old.labels.stems
    assert (new.lexicon.terms[:phrases] == old.lexicon.terms).all()
    assert (new.facts.category[:labels] == old.facts.category).all()
    assert old.vocabulary.terms.items() <= new.vocabulary.terms.items()
    assert (out / "ranker.npz").read_bytes() == (start / "ranker.npz").read_bytes()


def test_a_new_twin_joins_its_family_and_a_split_keeps_its_stem(new):
    labels = new.labels
    assert labels.twins("H92.02")[0] == "H92.09"
    assert labels.twins("M54.50") == ["M54.5", "M54.50"]
    assert labels.twins("S16.3XXD") == ["S16.3XXA", "S16.3XXD"]
    assert labels.valid_forms("M54.5", AFTER) == ["M54.50", "M54.51"]
    assert labels.valid_forms("M54.51", BEFORE) == ["M54.5"]
    assert not labels.is_rare("M54.50")


def test_other_new_codes_are_zero_shot_labels_with_their_published_names(new):
    for code in ("M54.51", "N50.A", "S16.3XXA", "Z98.1"):
        label = new.labels.index[code]
        assert new.facts.ranked[label] and new.in_network[label]
        assert new.labels.group(label) == "zero_shot"
    assert named(new, "vertebrogenic low back pain") == {"M54.51"}
    assert named(new, "calcified scrotal nodules") == named(new, "stone scrotum") == {"N50.A"}


def test_a_name_moves_from_the_predecessor(new):
    assert named(new, "scrotal calcinosis") == {"N50.A"}
    assert new.labels.valid_forms("N50.A", BEFORE) == ["N50.8"]
    assert named(new, "lumbago") == {"M54.5"}


def test_a_new_code_has_its_predecessors_facts_and_edits(new):
    own, earlier, dialysis = (new.labels.index[code] for code in ("N50.A", "N50.8", "Z99.2"))
    assert "N50.A" in new.tables.edits["male_only"]
    assert new.facts.principal_share[own] == new.facts.principal_share[earlier]
    assert own * PAIR_BASE + dialysis in new.facts.coded_with


def test_a_code_with_no_predecessor_is_not_offered_before_it_began(new):
    label = new.labels.index["Z98.1"]
    assert new.without_form_on(BEFORE)[label] and not new.without_form_on(AFTER)[label]


def test_the_tabular_notes_are_refreshed(new):
    assert new.tables.excludes == {"N50.A": "A00"}


def test_the_card_says_what_changed_above_the_old_card(updated):
    card = (updated[1] / CARD).read_text(encoding="utf-8")
    assert read_manifest(updated[1]).version in card
    assert card.index("FY2030 to FY2031") < card.index("Retired M54.5.") < card.index("own card")


@pytest.mark.parametrize("write", [order_file, codes_file, tabular_file])
def test_any_list_of_codes_is_enough(start, tmp_path, write):
    new = update(start, tmp_path, write(NEW), effective=OCTOBER)
    assert valid(new, AFTER) == billable(NEW)
    assert new.labels.title("S16.3XXD") == "Hematoma of neck muscle, subsequent encounter"
    assert new.labels.parents[new.labels.index["Z98"]] == [new.labels.index["A00-Z98"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_saved_again_reads_the_same(start, tmp_path, encoding):
    text = "Codes for the year\n\n" + order_file(NEW).replace("\r\n", "  \n").replace(
        " ", "\xa0", 2
    )
    assert valid(
        update(start, tmp_path, text.encode(encoding), effective=OCTOBER), AFTER
    ) == billable(NEW)


@pytest.mark.parametrize("write", [order_file, codes_file])
def test_procedures_alone_leave_the_diagnoses(start, tmp_path, write):
    new = update(start, tmp_path, write(NEW_PROCEDURES), effective=OCTOBER)
    assert valid(new, AFTER, "procedure") == billable(NEW_PROCEDURES)
    assert valid(new, BEFORE, "procedure") == billable(OLD_PROCEDURES)
    assert valid(new, AFTER) == billable(OLD)
    assert new.labels.twins("0DTJ4ZZ")[0] == "0DTJ0ZZ"
    assert named(new, "resection pancreas") == {"0FTG0ZZ"}


def test_the_same_files_again_change_nothing(updated, tmp_path):
    update(updated[1], tmp_path, YEAR)
    assert read_manifest(tmp_path / "out").version == read_manifest(updated[1]).version


def test_the_other_files_may_come_later(start, tmp_path):
    update(start, tmp_path, order_file(NEW), effective=OCTOBER)
    exempt = "Order31\tPOAexemptCode\tDescription\n1\tZ98.1\tA status\n2\tZ99.2\tAnother\n"
    new = update(tmp_path / "out", tmp_path, INDEX, CONVERSIONS, exempt)
    assert named(new, "stone scrotum") == {"N50.A"}
    assert new.labels.valid_forms("N50.A", BEFORE) == ["N50.8"]
    assert set(new.tables.edits["poa_exempt"]) == {"Z98.1", "Z99.2"}


def test_the_drug_table_gains_names_and_keeps_its_own(start, tmp_path):
    titles = NEW | {"T42": "Poisoning", "T42.4X1A": "Poisoning by benzodiazepines, accidental"}
    new = update(start, tmp_path, order_file(titles), DRUGS, effective=OCTOBER)
    assert new.tables.drugs.keys() == {"oldazepam", "newzolam"}
    assert named(new, "newzolam overdose") == {"T42.4X1A"}


def test_an_april_update_needs_its_day(updated, tmp_path):
    april = tabular_file(NEW | {"M54.510": "Vertebrogenic low back pain, unspecified"})
    with pytest.raises(UserError, match=r"April update.*--effective"):
        update(updated[1], tmp_path, april)
    new = update(updated[1], tmp_path, april, effective=APRIL)
    days = (BEFORE, AFTER, datetime.date(2031, 4, 1))
    forms = [new.labels.valid_forms("M54.51", day)[0] for day in days]
    assert (forms, new.edition) == (["M54.5", "M54.51", "M54.510"], "FY2031, April update")


def without(*starts):
    return {code: title for code, title in NEW.items() if not code.startswith(starts)}


@pytest.mark.parametrize(
    ("contents", "effective", "cause"),
    [
        ([order_file(NEW)], None, "don't state their year.*--effective 2030-10-01"),
        (["Add:         1 N50A    Scrotal calcinosis\n"], OCTOBER, "addenda"),
        ([order_file(without("Z"))], OCTOBER, "cut short.*ends at S16.3XXD"),
        ([codes_file(without("H"))], OCTOBER, "partial.*start with H92"),
        ([codes_file({"N50.A": "Scrotal calcinosis"})], OCTOBER, "partial"),
        ([order_file(NEW)[:-50]], OCTOBER, "line 25.*cut short"),
        ([order_file(NEW).partition("\n")[2]], OCTOBER, "no line numbered 00001"),
        ([codes_file(NEW) * 2], OCTOBER, "listed twice"),
        ([tabular_file(NEW)[:-30]], None, "cut short or damaged"),
        ([YEAR[:-40]], None, "cannot be unpacked"),
        ([lzma.compress(order_file(NEW).encode())[:-20]], OCTOBER, "cannot be unpacked"),
        ([tabular_file(NEW), order_file(OLD)], None, "two releases"),
        ([tabular_file(NEW, 2032), INDEX], None, "FY2031 and .* FY2032"),
        ([tabular_file(NEW)], "2031-10-01", "in another year"),
        ([INDEX], None, "Add that year's order file"),
        (["Dear coder,\nhere are the files.\n", b""], OCTOBER, "no ICD-10 order file"),
        ([], OCTOBER, "Found no file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_cause(start, tmp_path, contents, effective, cause):
    with pytest.raises(UserError, match=cause):
        update(start, tmp_path, *contents, effective=effective)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("content", "effective", "cause"),
    [
        (tabular_file(OLD, 2030), None, "already has the newer code set of 2030-10-01"),
        (order_file(OLD), "2031-10-01", "older than the bundle"),
    ],
    ids=["dated", "undated"],
)
def test_an_older_year_is_refused(updated, tmp_path, content, effective, cause):
    with pytest.raises(UserError, match=cause):
        update(updated[1], tmp_path, content, effective=effective)


def test_a_list_that_looks_partial_can_be_confirmed_by_its_count(start, tmp_path):
    with pytest.raises(UserError, match="--confirm-retired 3"):
        update(start, tmp_path, order_file(without("H")), effective=OCTOBER, confirm=2)
    new = update(start, tmp_path, order_file(without("H")), effective=OCTOBER, confirm=3)
    assert valid(new, AFTER) == billable(without("H"))


def test_a_system_with_no_updates_is_refused(tmp_path):
    with pytest.raises(UserError, match="ICD-9"):
        update(DEFAULT_MODELS / "coding", tmp_path, YEAR)


@pytest.mark.parametrize(
    ("source", "is_private"),
    [({}, False), ({"public": False}, True), ({"digest": "of a site's notes"}, True)],
)
def test_a_private_bundle_stays_private(tmp_path, source, is_private):
    update(tiny_bundle(tmp_path / "start", **source), tmp_path, YEAR)
    for path in (tmp_path / "out", tmp_path / "out" / "vocabulary.json.gz"):
        assert (stat.S_IMODE(path.stat().st_mode) & 0o077 == 0) == is_private


def test_the_command_runs_without_the_training_dependencies(start, tmp_path):
    barred = ["torch", "sklearn", "scipy", "snowballstemmer", "transformers", "onnx", "matplotlib"]
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({barred}))\n"
        "from notecoder.cli import main; main()"
    )
    (tmp_path / "year.zip").write_bytes(YEAR)
    (tmp_path / "pcs.txt").write_text(order_file(NEW_PROCEDURES), encoding="utf-8")
    (tmp_path / "drugs.xml").write_text(DRUGS, encoding="utf-8")
    arguments = [
        "update-codes",
        "year.zip",
        "pcs.txt",
        "drugs.xml",
        "--from",
        start,
        "--out",
        "new",
    ]
    command = [sys.executable, "-c", program, *arguments]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "From FY2030 to FY2031, in effect from 2030-10-01." in run.stdout


def test_an_updated_model_codes_each_day_in_its_own_codes(tmp_path):
    shipped = Bundle.open(SHIPPED, "coding")
    vocabulary, network = Vocabulary(**shipped.table("vocabulary")), shipped.arrays("network")
    vocabulary = replace(vocabulary, spellings={}, other_words=[])
    knowledge = tiny_knowledge(vocabulary, shipped.arrays("label_facts")["traits"].shape[1])
    with write_bundle(tmp_path / "start", shipped.manifest.model_copy()) as writer:
        for name in ("label_encoder.onnx", "note_scorer.onnx", "ranker.npz"):
            shutil.copy(shipped.path(name), writer.folder)
        write_knowledge(knowledge, writer)
        network["nearest_labels"][:] = knowledge.labels.index["A00.9"]
        np.savez(writer.folder / "network.npz", **network)
    update(tmp_path / "start", tmp_path, YEAR)
    coder = load_coder(Bundle.open(tmp_path / "out", "coding"), Backend())

    def codes(day):
        coded = coder.code("Diagnoses:\n1. Lumbago.\n2. Scrotal calcinosis.", date=day)
        return {s.code for s in (*coded.frequent, *coded.few_zero_shot)}

    assert codes(BEFORE) & {"M54.5", "M54.50", "N50.8", "N50.A"} == {"M54.5", "N50.8"}
    assert codes(AFTER) & {"M54.5", "M54.50", "N50.A"} == {"M54.50", "N50.A"}


def test_order_files_give_dotted_diagnoses_and_dashed_tables():
    diagnoses = order.read_diagnoses(order_file(OLD))
    assert (diagnoses["M54"], diagnoses["M54.5"]) == ((False, "Dorsalgia"), (True, "Low back pain"))
    assert [*order.read_procedures(order_file(OLD_PROCEDURES))][:2] == ["0DT-", "0DTJ0ZZ"]


def test_the_tabular_list_gives_parents_terms_and_cited_codes():
    tabular = read_tabular(ElementTree.fromstring(tabular_file(NEW)))
    entry = tabular["N50.A"]
    assert (entry.inclusions, entry.excludes1) == (["Calcified scrotal nodules"], ["A00"])
    assert [tabular[c].parent for c in ("N50.A", "N50", "A00-Z98")] == ["N50", "A00-Z98", "A00-Z99"]


def test_seventh_characters_are_expanded_but_for_the_stated_exception():
    text = tabular_file({"S16": "Injury", "S16.1X1": "Sézary", "S16.1X7": "Fatal"}).replace(
        "<sevenChrDef>",
        "<notes><note>7th characters D and S do not apply to codes in category S16 with 6th"
        " character 7 - death, or 8 - another death.</note></notes><sevenChrDef>",
    )
    codes = tabular_codes.read_diagnosis_codes(ElementTree.fromstring(text))
    assert [code for code in codes if codes[code].billable] == ["S16.1X1A", "S16.1X1D", "S16.1X7A"]
    assert codes["S16.1X1A"].title == "Sezary, initial encounter"


def test_the_procedure_tables_date_the_order_file_that_they_match(start, tmp_path):
    def axes(*values):
        labels = ("".join(f'<label code="{c}"/>' for c in value) for value in values)
        return "".join(f"<axis>{each}</axis>" for each in labels)

    tables = (
        f"<ICD10PCS.tabular><version>2031</version><pcsTable>{axes(*'0DT')}<pcsRow>"
        f"{axes('J', '04', 'Z', 'Z')}</pcsRow></pcsTable><pcsTable>{axes(*'0FT')}<pcsRow>"
        f"{axes('4G', '0', 'Z', 'Z')}</pcsRow></pcsTable></ICD10PCS.tabular>"
    )
    with pytest.raises(UserError, match="--effective"):
        update(start, tmp_path, tables, order_file(OLD_PROCEDURES))
    assert update(start, tmp_path, tables, order_file(NEW_PROCEDURES)).edition == "FY2031"


def test_an_index_reads_the_same_from_xml_and_csv():
    table = "Level,Term,See,Code\n0,Stone (s),,\n1,scrotum,,N50.A\n"
    (entry,) = index.read_index(ElementTree.fromstring(INDEX))
    assert [entry] == index.read_index_csv(table)
    assert (entry.wordings(), entry.codes) == (["Stone scrotum"], ("N50.A",))


def test_the_procedure_index_gives_operations_and_other_names():
    root = ElementTree.fromstring(
        "<i><mainTerm><title>Appendectomy</title><see>Resection <codes>0DTJ</codes></see>"
        "</mainTerm><mainTerm><title>Vermiform appendix</title><use>Appendix</use></mainTerm></i>"
    )
    assert pcs_index.read_operations(root) == [(("Appendectomy",), "0DTJ")]
    assert pcs_index.read_other_names(root) == [("Vermiform appendix", "Appendix")]


def test_workbooks_give_counts_and_exact_predecessors(tmp_path):
    assert workbooks.read_predecessors(io.BytesIO(CONVERSIONS)) == {"N50.A": ["N50.8"]}
    counts = tmp_path / "counts.xlsx"
    counts.write_bytes(workbook(["Code", "Title", "Uses"], ["I10.", "", 7], ["Total:", "", 7]))
    assert workbooks.read_counts([counts, counts]) == {"I10": 14}


def test_the_editor_gives_lifetimes_and_keeps_a_lapsed_sex_edit():
    editor = Editor()
    editor.read(
        "code\tstart\tend\tflags\nA\t20151001\t20240930\tmale\nA\t20241001\t20270331\tadult\n"
        "B\t20161001\t20200930\t\n",
        str,
    )
    assert editor.lifetimes == {"A": ["", ""], "B": ["2016-10-01", "2020-09-30"]}
    assert editor.edits == {"male_only": ["A"], "adult_only": ["A"]}


def test_the_label_space_ranks_a_split_code_with_its_plainest_successor():
    begins = ["2021-10-01", ""]
    lifetimes = {"M54.5": ["", "2021-09-30"], "M54.50": begins, "M54.51": begins, "N50.A": begins}
    labels = label_space(NEW, lifetimes, {"N50.A": ["N50.8"]})
    assert labels.twins("M54.5") == ["M54.50", "M54.5"]
    assert labels.twins("H92.01") == ["H92.09", "H92.01", "H92.02"]
    assert labels.codes[labels.parents[labels.index["S16.1XXA"]][0]] == "S16.1"
    assert labels.stand_ins == {
        "M54.5": ["M54.50", "M54.51"],
        "M54.50": ["M54.5"],
        "M54.51": ["M54.5"],
        "N50.A": ["N50.8"],
    }


def test_a_later_code_follows_its_own_predecessor_and_not_its_retired_heading():
    titles = NEW | {"M54.52": "Discogenic low back pain"}
    lifetimes = {"M54.5": ["", "2021-09-30"], "M54.50": ["2021-10-01", ""], "M54.52": [OCTOBER, ""]}
    assert label_space(titles, lifetimes, {"M54.52": ["M54.50"]}).stand_ins["M54.52"] == ["M54.50"]


def test_a_listed_successor_outranks_the_surviving_siblings():
    titles = {"B18.1": "Chronic hepatitis B", "Z22": "Carrier", "Z22.51": "Hepatitis B carrier"}
    titles |= {"Z22.9": "Carrier, unspecified", "Z22.6": "Carrier of a virus"}
    ended = ["", "2016-09-30"]
    labels = label_space(titles, {"Z22.51": ended, "Z22.6": ended})
    assert labels.stand_ins == {"Z22.51": ["B18.1"], "Z22.6": ["Z22.9"]}
