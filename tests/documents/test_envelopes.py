"""FHIR, C-CDA and HL7 v2: finding the one note, its patient and its status."""

import gzip

import pytest

from notecoder.documents.document import DocumentError
from notecoder.documents.patient import age_at
from tests.documents.writers import (
    CCDA,
    FHIR,
    HL7,
    HTML,
    RTF,
    attachment,
    b64,
    bundle,
    ccda,
    ccda_enclosing,
    message,
    obx,
    read,
    reference,
    rtf,
    section,
)

GOUT, ANEMIA = attachment("gout"), attachment("anemia")
PDF = attachment("%PDF-1.4", "application/pdf")
BINARY = {"resourceType": "Binary", "id": "b", **GOUT}
REPORT = {"resourceType": "DiagnosticReport"}
HER = {"resourceType": "Patient", "id": "p", "gender": "female", "birthDate": "1950-06-03"}
HERS, HIS = ({"subject": {"reference": f"Patient/{id}"}} for id in "pq")
HER_ROLE = """<recordTarget><patientRole><patient><administrativeGenderCode code="F"/>
<birthTime value="19500603"/></patient></patientRole></recordTarget>"""
ENTRY = f'<entry><act><text representation="B64">{b64("gout")}</text></act></entry>'
LONG_RTF = b64(rtf("gout"))


@pytest.mark.parametrize(
    ("body", "media_type", "caveats"),
    [
        (reference(PDF, GOUT, attachment("<p>gout", HTML), attachment(rtf("gout"), RTF)), FHIR, ""),
        (reference(attachment("<p>gout", HTML), ANEMIA), FHIR, "unread_attachment"),
        (reference(attachment(rtf("gout"), "application/msword")), FHIR, ""),
        (bundle(BINARY, reference({"url": "Binary/b"})), FHIR, ""),
        (reference({"url": "#b"}, contained=[BINARY]), FHIR, ""),
        (bundle(reference(GOUT), REPORT | {"presentedForm": [GOUT]}, REPORT), FHIR, ""),
        (bundle(reference(GOUT), reference(PDF)), FHIR, "unread_attachment"),
        (REPORT | {"presentedForm": [PDF], "conclusion": "gout"}, FHIR, "unread_attachment"),
        ({"resourceType": "Composition", "section": [{"text": {"div": "<p>gout</p>"}}]}, FHIR, ""),
        (reference(GOUT, docStatus="preliminary"), FHIR, "draft_document"),
        (reference(GOUT, status="entered-in-error"), FHIR, "entered_in_error"),
        (reference(GOUT, status="superseded"), FHIR, "superseded_document"),
        (ccda_enclosing(ccda_enclosing(rtf("gout"), RTF), CCDA), CCDA, ""),
        (ccda_enclosing(gzip.compress(b"gout"), attributes='compression="GZ"'), CCDA, ""),
        (ccda(section("", "gout", more=ENTRY)), CCDA, ""),
        (ccda(section("", "", more=ENTRY)), CCDA, ""),
        ("<section><text>gout</text></section>", CCDA, ""),
        (ccda(section("", "gout"), header='<statusCode code="active"/>'), CCDA, "draft_document"),
        (f"\x0bFHS|^~\\&\rBHS|^~\\&\r{message(obx('gout'))}\rBTS|1\r\x1c\r", HL7, ""),
        (message("NTE|1||Tests for sepsis", obx("gout", name="1^CT for stroke")), HL7, ""),
        (message(obx("gout"), obx("^text^plain^Hex^676f7574", "ED")), HL7, ""),
        (message(obx("gout"), obx("^AP^PDF^Base64^JVBERi0x", "ED")), HL7, "unread_attachment"),
        (message(*(obx(f"^^rtf^Base64^{p}", "ED") for p in (LONG_RTF[:9], LONG_RTF[9:]))), HL7, ""),
        (message(obx("{\\E\\rtf1 gout}")), HL7, ""),
        (message(obx("gout"), obx("sepsis", status="D")), HL7, "omitted_text"),
        (message(obx("gout", status="W")), HL7, "entered_in_error"),
        (message(obx("gout", status="P")), HL7, "draft_document"),
        (message("TXA" + "|" * 17 + "IP", obx("gout")), HL7, "draft_document"),
    ],
)
def test_the_note_is_read_once_with_its_warning(body, media_type, caveats):
    document = read(body, media_type)
    assert (document.text, document.caveats) == ("gout", set(caveats.split()))


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        (reference(GOUT, ANEMIA), FHIR),
        (message("OBR|1", obx("gout"), "OBR|2", obx("anemia"), kind="ORU^R01"), HL7),
    ],
)
def test_the_parts_of_one_document_are_joined_with_a_warning(body, media_type):
    document = read(body, media_type)
    assert (document.text, document.caveats) == ("gout\n\nanemia", {"joined_parts"})


def test_a_conclusion_is_added_unless_the_report_has_it():
    report = REPORT | {"presentedForm": [attachment("no gout, anemia")], "conclusion": "Gout."}
    assert read(report, FHIR).text == "no gout, anemia"
    assert read(report | {"conclusion": "Asthma"}, FHIR).text.endswith("Conclusion:\nAsthma")


@pytest.mark.parametrize(
    ("body", "media_type", "cause"),
    [
        (bundle(reference(GOUT), reference(ANEMIA)), FHIR, "several notes"),
        (bundle(*(reference(attachment(f"type {n} diabetes")) for n in "12")), FHIR, "several"),
        (bundle(reference(GOUT, **HERS), reference(GOUT, **HIS)), FHIR, "several patients"),
        (bundle(HER, HER | {"id": "q"}, BINARY), FHIR, "several patients"),
        (reference({"url": "Binary/elsewhere"}), FHIR, "only a link"),
        (reference(PDF), FHIR, "a PDF"),
        (reference(attachment("%PDF-1.4")), FHIR, "a PDF"),
        (reference({"data": "g@ut"}), FHIR, "base64"),
        (HER, FHIR, "no DocumentReference"),
        ({"text": "gout"}, FHIR, "no resourceType"),
        ('{"resourceType": "Bin', FHIR, "not valid JSON"),
        (ccda(section("", "gout"), header=HER_ROLE * 2), CCDA, "several patients"),
        (ccda(body='<nonXMLBody><text><reference value="a"/></text></nonXMLBody>'), CCDA, "link"),
        (ccda_enclosing(gzip.compress(b"gout")[:-9], attributes='compression="GZ"'), CCDA, "damag"),
        (ccda(section("Assessment", "")), CCDA, "narrative"),
        (ccda(section("", "gout"))[:-9], CCDA, "not valid XML, at line 1"),
        ('<Bundle xmlns="http://hl7.org/fhir"/>', CCDA, "FHIR as JSON"),
        (f"{message(obx('gout'))}\r{message(obx('anemia'))}", HL7, "several messages"),
        (message("PID|1", obx("gout"), "PID|2", obx("anemia")), HL7, "several patients"),
        (message(obx("gout"), kind="ADT^A01"), HL7, "not MDM or ORU"),
        (message(obx("gout"), "DSC|1"), HL7, "continued"),
        (message(obx("a.rtf", "RP")), HL7, "only a link"),
        (message(obx("4.1", "NM", "K")), HL7, "no OBX segment has text"),
        (message(obx("µ"), charset="UNICODE UTF-8").encode("cp1252"), HL7, "charset"),
        (message(obx("gout"), f"> {obx('anemia')}"), HL7, "before it"),
        (message(obx("\\XC3B6FF\\")), HL7, "broken character"),
        ("gout", HL7, "not HL7"),
    ],
)
def test_a_refusal_names_the_cause(body, media_type, cause):
    with pytest.raises(DocumentError, match=cause):
        read(body, media_type)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (message("OBX|1|TX|||had T&A; 10^3 cells, ~5 cm"), "had T&A; 10^3 cells, ~5 cm"),
        (message(obx("a\\X0D\\\\X0A\\b\\.br\\c~d\ne")), "a\nb\nc\nd\ne"),
        (message(obx("\\H\\A\\T\\P\\N\\: s\\p fall, gout")), "A&P: s\\p fall, gout"),
        (message(obx("a"), obx(""), obx("b")).replace("\r", "\n"), "a\n\nb"),
        (message("OBX|1|TX|||go", "ADD|ut"), "gout"),
        (message(obx("\\XF6\\ \\XC3B6\\ \\XC3\\\\XB6\\")), "ö ö ö"),
        (message(obx("5 µg"), charset="ASCII").encode("latin-1"), "5 µg"),
        (message(obx("β"), charset="8859/7").encode("iso8859-7"), "β"),
        (
            message(
                obx("Negative", "ST", "1^Influenza A"),
                "OBX|2|NM|2^Sodium||128|mmol/L",
                "NTE|1||Repeated",
                kind="ORU^R01",
            ),
            "Influenza A: Negative\nSodium: 128 mmol/L\nRepeated",
        ),
    ],
)
def test_hl7_text_is_read_whole(body, text):
    assert read(body, HL7).text == text


ADMITTED = """<effectiveTime value="20200101"/><componentOf><encompassingEncounter><effectiveTime>
<low value="20140602"/></effectiveTime></encompassingEncounter></componentOf>"""
VISIT = {"resourceType": "Encounter", "id": "e", "period": {"start": "2014-06-02T09:00:00Z"}}
OF_VISIT = {"context": {"encounter": [{"reference": "Encounter/e"}]}, "date": "2020-01-01"}


@pytest.mark.parametrize(
    ("body", "media_type", "patient"),
    [
        (bundle(HER, VISIT, reference(GOUT, **HERS, **OF_VISIT)), FHIR, (63, "female")),
        (bundle(HER, reference(GOUT, **HERS)), FHIR, (None, "female")),
        (bundle(HER, reference(GOUT, **HIS, **OF_VISIT)), FHIR, (None, "unknown")),
        (ccda(section("", "gout"), header=HER_ROLE + ADMITTED), CCDA, (63, "female")),
        (message("PID|1||||||195006020930|M", obx("gout")), HL7, (64, "male")),
    ],
)
def test_age_is_that_at_the_encounter(body, media_type, patient):
    document = read(body, media_type)
    assert (document.age, document.sex) == patient


@pytest.mark.parametrize(
    ("birth", "age"),
    [
        ("20140602", 0),
        ("2013-12-01", 0.5014),
        ("1950", 63),
        *((birth, None) for birth in ("2014", "20150101", "18000101", "19501345", "")),
    ],
)
def test_an_age_is_given_only_when_it_is_sure_enough(birth, age):
    assert age_at(birth, "", "20140602") == age
