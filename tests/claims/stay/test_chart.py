import datetime

import pytest

from notecoder.claims.stay.chart import chart_of
from notecoder.claims.stay.printed import day_written, printed_type
from notecoder.claims.stay.stay import Stay, StayDocument
from notecoder.documents.document import Document, DocumentError, TooLarge
from notecoder.documents.formats import read_document
from tests.claims.stay.stays import ADMITTED, ED, HP, PROGRESS, SUMMARY, stay_of


def chart(*texts):
    return chart_of(Stay([StayDocument(Document(text)) for text in texts]))


def hl7(patient="77^^^GH^MR", kind="DS"):
    message = (
        f"MSH|^~\\&|||||20260309||MDM^T02|1|P|2.5\rPID|1||{patient}\r"
        f"TXA|1|{kind}||20260305\rOBX|1|TX|||Gout"
    )
    return StayDocument(read_document(message.encode(), "x-application/hl7-v2+er7"))


def ccda(patient="77"):
    xml = f"""<ClinicalDocument xmlns="urn:hl7-org:v3"><code code="11504-8"/>
    <effectiveTime value="20260305"/>
    <recordTarget><patientRole><id root="1.2.3" extension="{patient}"/></patientRole></recordTarget>
    <component><structuredBody><component><section><text>Gout</text></section></component>
    </structuredBody></component></ClinicalDocument>"""
    return StayDocument(read_document(xml.encode(), "text/xml"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("MERCY HOSPITAL\nName: A. Roe\n\n*** DISCHARGE SUMMARY ***\nGout.", "discharge_summary"),
        ("Note type: H&P\nGout.", "history_and_physical"),
        ("ED Provider Note\nGout.", "emergency"),
        ("Nephrology Consultation\nGout.", "consult"),
        ("Surgery POD 2\nGout.", "progress"),
        ("CARDIAC CATHETERIZATION REPORT\nGout.", "operative"),
        ("CT ABDOMEN WITH CONTRAST\nGout.", "imaging"),
        ("SURGICAL PATHOLOGY REPORT\nGout.", "pathology"),
        ("Seen today.\nHOSPITAL COURSE: Gout.", "discharge_summary"),
        ("CT showed gout.\nConsult", None),
        ("CC: Pain\nImaging: none\nConsults: none", None),
    ],
)
def test_a_type_is_told_from_the_title(text, kind):
    assert printed_type(text) == kind


@pytest.mark.parametrize(
    "text",
    [
        "DOB: 01/02/1950  Date of service: 03/05/2026",
        "Birth date: 01/02/1950\nDate: March 5, 2026",
        "Progress note 2026-03-05",
        "Admission date: 3/1/26\nNote date: 5-Mar-2026",
    ],
)
def test_a_date_is_told_from_the_header(text):
    assert day_written(text) == datetime.date(2026, 3, 5)


@pytest.mark.parametrize(("sent", "kind"), [(hl7, "discharge_summary"), (ccda, "operative")])
def test_an_envelope_gives_the_type_and_the_date(sent, kind):
    (entry,) = chart_of(Stay([sent()])).entries
    assert (entry.type, entry.date) == (kind, datetime.date(2026, 3, 5))


def test_the_summary_gives_the_stays_dates():
    found = chart("DISCHARGE SUMMARY\nAdmitted: 03/02/2026  Discharged: 03/06/2026", "Gout.")
    assert (found.admitted, found.encounter.date) == (ADMITTED, datetime.date(2026, 3, 6))


@pytest.mark.parametrize(
    ("kind", "day", "is_used"),
    [
        (ED, -1, True),
        (HP, -20, True),
        (SUMMARY, 20, True),
        (PROGRESS, -20, False),
        (SUMMARY, -2, False),
        (PROGRESS, 20, False),
    ],
)
def test_another_encounters_document_is_left_out(kind, day, is_used):
    found = chart_of(stay_of((PROGRESS, 1, "Gout."), (kind, day, "Asthma.")))
    assert len(found.used) == 1 + is_used
    assert [warning.code for warning in found.warnings()] == ["outside_stay"] * (not is_used)


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        ("MRN: 482913", "MRN: 550021", "record numbers"),
        ("DOB: 03/14/1947", "Date of birth: 1951-08-02", "birth dates"),
    ],
)
def test_two_patients_are_refused(one, other, cause):
    with pytest.raises(DocumentError, match=f"Documents 0 and 2 .* their {cause} differ"):
        chart(one, "Gout.", other)


@pytest.mark.parametrize("documents", [(hl7(), hl7("78^^^GH^MR")), (ccda(), ccda("78"))])
def test_two_patients_are_told_by_their_envelopes(documents):
    with pytest.raises(DocumentError, match="patient identifiers differ"):
        chart_of(Stay(documents))


@pytest.mark.parametrize(
    "other",
    [
        "MRN# 00482-913  DOB: 14 Mar 1947",
        "Mother's MRN: 550021  Maternal DOB: 01/01/1990",
        "Outside hospital MRN: 550021",
        "MRN: [redacted]  DOB: XX/XX/XXXX",
    ],
)
def test_one_patient_written_in_two_ways_is_taken(other):
    assert len(chart("MRN: 482913  DOB: 3/14/47", other).used) == 2


def test_two_issuers_may_number_one_patient():
    assert len(chart_of(Stay([hl7(), hl7("901^^^LAB^MR")])).used) == 2


@pytest.mark.parametrize("texts", [["Gout."] * 201, ["a" * 170_000] * 6])
def test_a_stay_has_limits(texts):
    with pytest.raises(TooLarge):
        chart(*texts)


def test_a_placeholder_is_no_date():
    arrival = StayDocument(Document("Gout."), HP, datetime.date.min)
    assert chart_of(Stay([arrival], admitted=datetime.date.min)).admitted is None


@pytest.mark.parametrize(("days_later", "is_today"), [(5, True), (400, False), (-5, False)])
def test_an_undated_stay_is_of_today_only_if_it_may_still_last(days_later, is_today):
    today = ADMITTED + datetime.timedelta(days_later)
    undated = Stay([StayDocument(Document("Gout."))], admitted=ADMITTED)
    assert chart_of(undated, today).encounter.date == (today if is_today else ADMITTED)
