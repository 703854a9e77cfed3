import datetime

import pytest

NOTE = """DISCHARGE DIAGNOSES:
1. Dilated cardiomyopathy.
2. CKD stage 3b.
3. Type 2 diabetes in remission.
4. Low back pain. No cough.
5. COVID-19 pneumonia.
PROCEDURE: Robotic right total knee arthroplasty, oxidized zirconium on polyethylene."""


@pytest.mark.parametrize("day", ["2015-10-01", "2021-09-30", "2026-10-01", "2016-10-01"])
def test_every_code_of_a_reply_is_valid_on_its_date(icd10_coder, day):
    date = datetime.date.fromisoformat(day)
    coded = icd10_coder.code(NOTE, date=date, top_k=100)
    codes = [s.code for s in (*coded.frequent, *coded.few_zero_shot, *coded.set_aside)]
    assert len(codes) > 20
    assert not [code for code in codes if not icd10_coder.knowledge.labels.is_valid(code, date)]


def test_a_code_set_lasts_from_its_first_day_to_its_last(icd10_coder):
    days = ("2026-04-01", "2026-09-30", "2026-10-01", "2030-01-01")
    labels = icd10_coder.knowledge.labels
    april, last, first, later = (labels.code_set_on(datetime.date.fromisoformat(d)) for d in days)
    assert april == last < first == later
