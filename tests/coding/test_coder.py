"""The shipped model, from text to reply."""

import inspect
import re
import textwrap
from collections import Counter
from contextvars import copy_context

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notecoder.code_systems.registry import load_coder
from notecoder.coding.analysis import analyse
from notecoder.coding.coder import Coder
from notecoder.coding.encounter import Encounter
from notecoder.coding.match.candidates import NO_MATCH
from notecoder.coding.reply import Patient
from notecoder.documents.document import LONGEST_NOTE
from notecoder.runtime.backend import Backend
from notecoder.runtime.graphs import Runtime
from notecoder.runtime.interruption import on_stopping_point

SUMMARY = """DISCHARGE DIAGNOSES:
1. Acute on chronic systolic CHF.
2. Atrial fibrillation.
3. Hypothyroidism.

FAMILY HISTORY: Her father had colon cancer.

HOSPITAL COURSE: She came in short of breath and was diuresed over four days. The chest film showed no evidence of a collapsed lung, pleural effusion or pneumonia. She was also treated for a urinary tract infection, and she denies any recent chest pain, fainting, headache or fever. Her gout flared on the third day and was treated with colchicine.
"""  # noqa: E501
SUMMARY_CODES = {"428.23", "427.31", "244.9", "599.0"}


def test_a_summary_gets_its_codes_with_evidence_and_order(coder):
    coded = coder.code(SUMMARY)
    codes = {s.code: s for s in coded.frequent}
    assert {code for code in codes if codes[code].recommended} >= SUMMARY_CODES
    evidence = codes["428.23"].evidence[0]
    assert (evidence.text, evidence.section) == (
        "Acute on chronic systolic CHF",
        "discharge_diagnoses",
    )
    assert coded.sequence.principal == "428.23"
    reasons = {entry.code: entry.reason for entry in coded.set_aside}
    assert (reasons["486"], reasons["153.9"]) == ("negated", "family")
    assert reasons.keys().isdisjoint(s.code for s in coded.frequent + coded.few_zero_shot)


def test_both_runtimes_agree_closely_when_they_share_a_reader(coder, bundle):
    scripted = Coder(bundle, coder.knowledge, Backend(Runtime.TORCHSCRIPT)).code(SUMMARY).frequent
    expected = {s.code: s.score for s in coder.code(SUMMARY).frequent}
    assert {s.code: s.score for s in scripted} == pytest.approx(expected, abs=1e-3)


def test_both_runtimes_agree(coder, bundle):
    scripted = load_coder(bundle, Backend(Runtime.TORCHSCRIPT)).code(SUMMARY).frequent
    expected = {s.code: s.score for s in coder.code(SUMMARY).frequent if s.recommended}
    # The reader is int8 in one, and float32 in the other.
    found = {s.code: s.score for s in scripted if s.recommended}
    assert found == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("text", "common", "rare"),
    [
        ("Hypertension, hypothyroidism and Chagas disease.", {"401.9", "244.9"}, "086.2"),
        ("Diagnoses:\n1. Asthma\n2. Tularemia\n3. GERD", {"493.90", "530.81"}, "021.9"),
        ("Gout. Atrial fibrillation. Kuru.", {"274.9", "427.31"}, "046.0"),
    ],
)
def test_three_plain_diagnoses_one_of_them_rare(coder, text, common, rare):
    coded = coder.code(text)
    assert {s.code for s in coded.frequent if s.recommended} == common
    assert [s.code for s in coded.few_zero_shot if s.recommended] == [rare]
    assert coded.few_zero_shot_probability > 0.5 > coder.code("Gout.").few_zero_shot_probability


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


@pytest.mark.parametrize(
    "retyped",
    [
        SUMMARY.upper(),
        SUMMARY.lower(),
        SUMMARY.replace("\n", "\r\n"),
        SUMMARY.replace("\n", " "),
        re.sub(r"\n+", "", SUMMARY),
        SUMMARY.replace("\n\n", "\n   \n \n"),
        "Riverside General Hospital\n12 Mill Road, Tel: 555 0100\n" + SUMMARY,
        *(wrapped(SUMMARY, width) for width in (35, 50, 72)),
        wrapped(SUMMARY.upper(), 60),
    ],
    ids=range(11),
)
def test_layout_and_case_leave_the_codes_unchanged(recommended, retyped):
    assert recommended(retyped) == recommended(SUMMARY)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("no wheeze today\nGOUT", {"274.9"}),
        ("no rash seen\nASTHMA", {"493.90"}),
        ("Pneumonia: No\nAnemia: Yes", {"285.9"}),
        ("Ms Ortiz finished all of her lunch.", set()),
        ("MR LEE ATE ALL OF HIS DINNER AS USUAL.", set()),
        ("Scheduled for repair of her umbilical hernia.", {"553.1"}),
        ("Gout. Hip replacement is scheduled.", {"274.9"}),
        ("Admitted with MS and HTN.", {"340", "401.9"}),
        ("Pnuemonia and hypothyrodism.", {"486", "244.9"}),
        ("Liver and pancreas are seen. The sinuses are clear.", set()),
    ],
)
def test_awkward_notes(recommended, text, codes):
    assert recommended(text) == codes


@pytest.mark.parametrize("before", ["🙂 ", "\u2003", "İİ 👩‍⚕️ ", "e\u0301 "])
def test_offsets_count_code_points(coder, before):
    text = f"{before}gout"
    evidence = coder.code(text).frequent[0].evidence[0]
    assert text[evidence.start : evidence.end] == evidence.text == "gout"


def test_other_text_gets_ranked_lists_and_a_warning(coder):
    coded = coder.code("The committee will meet on Thursday to go over the quarterly budget.")
    assert [warning.code for warning in coded.warnings] == ["nothing_recommended"]
    assert coded.sequence.principal is None
    for listed in (coded.frequent, coded.few_zero_shot):
        assert listed
        assert listed == sorted(listed, key=lambda suggestion: -suggestion.score)


def test_top_k_never_cuts_a_recommended_code(coder):
    coded = coder.code(SUMMARY, top_k=1)
    assert {s.code for s in coded.frequent} >= SUMMARY_CODES
    assert len(coded.few_zero_shot) == 1


def test_the_network_proposes_codes_that_no_phrase_matched(coder):
    matched_note = coder.knowledge.phrase_finder.find("Cholecystectomy")
    proposed = set((coder.network.propose(matched_note) > -10).nonzero()[0].tolist())
    assert proposed - set(matched_note.matches.label.tolist())


def test_the_network_spots_a_common_code_in_words_that_match_no_phrase(coder):
    knowledge = coder.knowledge
    analysis = analyse(SUMMARY, Encounter(), knowledge, coder.network)
    spotted = coder.network.spot(analysis.matched_note, knowledge.commonest_labels)
    unmatched = analysis.candidates.labels[analysis.candidates.best == NO_MATCH]
    by_no_one_word = unmatched[coder.network.propose(analysis.matched_note)[unmatched] < -10]
    assert set(by_no_one_word) & set(spotted)


def test_the_longest_note_is_read_to_its_last_line(recommended):
    filler = "She rested well and walked in the hall. " * (LONGEST_NOTE // 41)
    assert "577.0" in recommended(f"{filler}\nFinal diagnosis: acute pancreatitis.")


@pytest.mark.parametrize(
    ("text", "options", "code", "reason"),
    [
        ("Probable pneumonia. Cough.", {"setting": "outpatient"}, "486", "uncertain"),
        ("Laparoscopic appendectomy.", {"setting": "outpatient"}, "47.01", "outpatient_procedure"),
        ("Prostate cancer.", {"patient": Patient(sex="female")}, "185", "sex"),
        ("Senile cataract.", {"patient": Patient(age=4)}, "366.10", "age"),
        ("Scheduled for laparoscopic cholecystectomy.", {}, "51.23", "planned"),
        ("Return if she develops pneumonia.", {}, "486", "hypothetical"),
        ("Past surgical history: appendectomy.", {}, "47.09", "historical"),
    ],
)
def test_what_is_dropped_is_set_aside_with_its_reason(coder, text, options, code, reason):
    assert (code, reason) in [(e.code, e.reason) for e in coder.code(text, **options).set_aside]


def test_long_work_can_stop_at_each_piece_window_and_rule(coder):
    callers = Counter()
    context = copy_context()
    context.run(
        on_stopping_point.set,
        lambda: callers.update([inspect.currentframe().f_back.f_back.f_code.co_name]),
    )
    context.run(coder.code, "She has gout today. " * 1000)
    assert min(callers["match"], callers["score"]) >= 10
    assert callers["apply_rules"] >= len(coder.knowledge.system.rules)


CLINICAL_WORDS = """no history of sepsis shock diabetes type 1 with ulcer overdose aspirin newborn
born pregnant delivered cancer metastatic to liver hypertension CKD fracture old stroke aphasia
BMI 44 obese ventilation for 5 days due to : , . \n mother had Assessment 🙂 ALL""".split(" ")


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text() | st.lists(st.sampled_from(CLINICAL_WORDS), max_size=30).map(" ".join))
def test_any_text_gets_a_sound_reply(coder, text):
    coded = coder.code(text, top_k=100)
    listed = coded.frequent + coded.few_zero_shot
    codes = [entry.code for entry in listed + coded.set_aside]
    assert len(set(codes)) == len(codes)
    assert all(map(coder.knowledge.labels.is_billable, codes))
    assert all(text[e.start : e.end] == e.text != "" for s in listed for e in s.evidence)
    order = [coded.sequence.principal, *coded.sequence.secondary, *coded.sequence.procedures]
    assert sorted(filter(None, order)) == sorted(s.code for s in listed if s.recommended)


@pytest.mark.parametrize("joint", [", ", " and ", " with "])
def test_an_adjective_belongs_to_the_name_that_it_opens(icd10_coder, recommended, joint):
    text = f"Atrial fibrillation{joint}chronic kidney disease."
    order = icd10_coder.code(text).sequence
    assert {order.principal, *order.secondary} == {"I48.91", "N18.9"}
    assert "577.1" not in recommended(f"Pancreatitis{joint}chronic kidney disease.")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1. Chronic kidney disease\n2. Gout", "N18.9"),
        ("1. Chronic kidney disease 2. Gout", "N18.9"),
        ("1) Chronic kidney disease 2) Gout", "N18.9"),
        ("1. Chronic kidney disease stage 2. Gout.", "N18.2"),
        ("1. CKD 2.\n2. Gout.", "N18.2"),
    ],
)
def test_a_lists_number_is_no_stage(icd10_coder, text, code):
    order = icd10_coder.code(text).sequence
    assert {order.principal, *order.secondary} == {code, "M10.9"}
