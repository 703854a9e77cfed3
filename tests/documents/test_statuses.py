"""What an envelope's codes say of its note: the setting, and which parts still stand."""

import pytest

from notecoder.documents.document import DocumentError
from tests.documents.writers import (
    CCDA,
    FHIR,
    HL7,
    attachment,
    b64,
    bundle,
    ccda,
    composition,
    message,
    obx,
    read,
    reference,
    section,
)

GOUT, ANEMIA = attachment("gout"), attachment("anemia")
NOISE = bytes(range(256))


def results(*segments):
    return message(*segments, kind="ORU^R01")


def order(status):
    return "OBR" + "|" * 25 + status


def visit(code, name="e"):
    return {"resourceType": "Encounter", "id": name, "class": {"code": code}}


def during(name):
    return {"context": {"encounter": [{"reference": name}]}}


def encounter(code):
    header = f"<componentOf><encompassingEncounter>{code}</encompassingEncounter></componentOf>"
    return ccda(section("", "gout"), header=header)


def report(conclusion, **fields):
    return {"resourceType": "DiagnosticReport", "id": "r", "conclusion": conclusion, **fields}


def document_of(*resources):
    return bundle(*resources) | {"type": "document"}


@pytest.mark.parametrize(
    ("body", "media_type", "setting"),
    [
        (message("PV1|1|I", obx("gout")), HL7, "inpatient"),
        (message("PV1|1|E^Emergency", obx("gout")), HL7, "outpatient"),
        (message("PV1|1|P", obx("gout")), HL7, None),
        (
            bundle(visit("IMP", "a"), visit("VR"), reference(GOUT, **during("Encounter/e"))),
            FHIR,
            "outpatient",
        ),
        (reference(GOUT, contained=[visit("IMP")], **during("#e")), FHIR, "inpatient"),
        (bundle(visit("AMB"), reference(GOUT)), FHIR, "outpatient"),
        (bundle(visit("AMB"), reference(GOUT, **during("Encounter/other"))), FHIR, None),
        (encounter('<code code="IMP"/>'), CCDA, "inpatient"),
        (encounter('<code code="7"><translation code="AMB"/></code>'), CCDA, "outpatient"),
        (reference(attachment(encounter('<code code="EMER"/>'), CCDA)), FHIR, "outpatient"),
        (encounter(""), CCDA, None),
    ],
)
def test_the_setting_is_that_of_the_notes_own_encounter(body, media_type, setting):
    assert read(body, media_type).setting == setting


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        (results(order("X"), obx("gout")), HL7),
        (results("ORC|CA", order(""), obx("gout")), HL7),
        (results(obx("gout", status="X")), HL7),
        (message(obx("gout"), kind="MDM^T11"), HL7),
        (message("TXA" + "|" * 19 + "CA", obx("gout")), HL7),
        (bundle(reference(GOUT), report("gout", status="cancelled")), FHIR),
        (document_of(composition("gout", status="entered-in-error"), report("anemia")), FHIR),
        (ccda(section("", "gout"), header='<statusCode code="nullified"/>'), CCDA),
    ],
)
def test_a_cancelled_document_is_read_and_marked(body, media_type):
    document = read(body, media_type)
    assert (document.text, document.caveats) == ("gout", {"entered_in_error"})


CANCELLED = ccda(section("", "anemia"), header='<statusCode code="cancelled"/>')
ENCLOSED = f'<entry><text representation="B64" mediaType="text/xml">{b64(CANCELLED)}</text></entry>'


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        (results(order("X"), obx("anemia"), order("F"), obx("gout")), HL7),
        (results(order("F"), obx("gout"), order(""), "NTE|1||anemia", obx("a", status="W")), HL7),
        (results(obx("gout"), obx("see note", "ST", "1^Malaria", "X"), "NTE|1||anemia"), HL7),
        (bundle(reference(ANEMIA, status="entered-in-error"), reference(GOUT)), FHIR),
        (document_of(composition("gout"), report("anemia", status="cancelled")), FHIR),
        (ccda(section("", "gout", more=ENCLOSED)), CCDA),
    ],
)
def test_a_cancelled_part_is_left_out_and_cancels_nothing_else(body, media_type):
    document = read(body, media_type)
    assert (document.text, document.caveats) == ("gout", {"omitted_text"})


@pytest.mark.parametrize(
    ("observations", "text"),
    [
        ([obx("NONREACT", "ST", "1^Syphilis")], "Syphilis: Negative; non-reactive"),
        ([obx("N", "ID", "1^Pregnant?")], "Pregnant: No"),
        ([obx("No", "TX", "1^Seizures")], "Seizures: No"),
        ([obx("260415000^^SCT", "CWE", "1^Pertussis PCR")], "Pertussis PCR: Not detected"),
        ([obx("7^^L^^^^^^Gout", "CWE", "1^Diagnosis")], "Diagnosis: Gout"),
        ([obx(f"^{name}", "CE", "1^Denied") for name in "ab"], "Denied: a\nDenied: b"),
        (["OBX|1|ST|1^Lyme index||0.2|||NEG|||F"], "Lyme index: Negative; 0.2"),
        ([obx("<p>gout", name="1^Report"), obx("<p>rest", name="2^Advice")], "gout\nrest"),
        ([obx("gout"), obx("Cancelled", "ST", "1^Malaria")], "gout"),
        (["OBX|1|ST|1^Sodium||128|||L|||F"], "Sodium: 128"),
        ([obx("gout", name="PN"), obx("", "ST", "1^Malaria", "I")], "gout"),
        ([obx("gout"), obx("Y", "ID", "1^Malaria", "N"), obx("fever", status="O")], "gout"),
        (
            [obx("a", name="10157-6"), obx("b", name="10157-6"), *[obx("c", name="2^Today")] * 2],
            "Family history:\na\nb\n\nToday:\nc\nc",
        ),
    ],
)
def test_an_hl7_answer_stands_beside_its_question_in_plain_words(observations, text):
    assert read(results(*observations), HL7).text == text


@pytest.mark.parametrize(
    "data", [f"^AP^^Base64^{b64(NOISE)}", f"^IM^DICOM^Hex^{NOISE.hex()}", "^AP^PDF^Base64^J"]
)
def test_hl7_text_is_read_beside_an_attachment_that_is_not_text(data):
    document = read(results(obx(data, "ED"), obx("gout")), HL7)
    assert (document.text, document.caveats) == ("gout", {"unread_attachment"})


def test_a_broken_attachment_that_is_said_to_be_text_is_still_refused():
    with pytest.raises(DocumentError):
        read(results(obx(f"^text^plain^Base64^{b64(NOISE)}", "ED"), obx("gout")), HL7)


def test_an_attachment_may_be_typed_as_xhtml():
    page = '<?xml version="1.0"?><html><head><title/></head><body>gout</body></html>'
    document = read(reference(attachment(page, "application/xhtml")), FHIR)
    assert (document.text, document.caveats) == ("gout", set())


LISTING = composition("gout")
LISTING["section"][0]["entry"] = [{"reference": "DiagnosticReport/r"}]
STYLES = {"resourceType": "Binary", **attachment("p {}", "text/css")}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (document_of(composition("gout"), report("anemia"), STYLES), "gout\n\nResults:\nanemia"),
        (document_of(composition("gout and anemia"), report("Anemia.")), "gout and anemia"),
        (bundle(report("anemia"), LISTING), "gout\n\nResults:\nanemia"),
        (document_of(composition(""), report("anemia")), "anemia"),
    ],
)
def test_a_fhir_document_is_read_with_its_reports(body, text):
    assert read(body, FHIR).text == text


def test_a_report_that_is_no_part_of_the_composition_is_another_note():
    with pytest.raises(DocumentError, match="several notes"):
        read(bundle(composition("gout"), report("anemia")), FHIR)


def test_any_coding_of_a_section_names_it():
    body = composition("gout")
    body["section"][0] |= {"title": "Kin", "code": {"coding": [{"code": "k"}, {"code": "10157-6"}]}}
    translated = '<code code="k"><translation code="10157-6"/></code><text>gout</text>'
    for document in (read(body, FHIR), read(f"<section>{translated}</section>", CCDA)):
        assert document.text == "Family history:\n- gout"
