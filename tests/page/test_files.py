import base64
import json

import pytest
from playwright.sync_api import expect

from notecoder.tables.reading import read_table
from tests.documents.docx_writer import docx, paragraph
from tests.documents.pdf_writer import printed

TEXT = "Seen at the café. Atrial fibrillation."
FHIR = {
    "resourceType": "Binary",
    "contentType": "text/plain",
    "data": base64.b64encode(TEXT.encode()).decode(),
}
CCDA = f"""<ClinicalDocument xmlns="urn:hl7-org:v3"><component><structuredBody><component>
<section><text>{TEXT}</text></section></component></structuredBody></component>
</ClinicalDocument>"""
HL7 = f"MSH|^~\\&|||||20240101||MDM^T02|1|P|2.5\rOBX|1|TX|||{TEXT}||||||F\r"
OUTPATIENT_HL7 = HL7.replace("\rOBX", "\rPV1|1|O\rOBX").encode()
FILES = {
    "windows.TXT": f"😀\r\n\r\n{TEXT}\r\n".encode("utf-16"),
    "old.txt": TEXT.encode("cp1252"),
    "page.htm": f"<h1>Visit</h1><p>{TEXT}</p>".encode(),
    "letter.rtf": rb"{\rtf1\ansi Seen at the caf\'e9. {\b Atrial} fibrillation.\par}",
    "binary.json": json.dumps(FHIR).encode(),
    "summary.xml": CCDA.encode(),
    "message.hl7": HL7.encode(),
    "print.pdf": printed(TEXT),
    "word.docx": docx(paragraph(TEXT)),
}


@pytest.fixture
def coder(proxied):
    return proxied


def test_dropped_files_of_each_format_are_reviewed_in_turn(coder, page, proxy):
    coder.drop(FILES)
    for name in FILES:
        expect(page.locator("#note-id")).to_have_text(name)
        expect(coder.note).to_contain_text(TEXT)
        coder.select("427.31")
        assert coder.chosen.all_text_contents() == ["Atrial fibrillation"]
        coder.press("n")
    expect(page.locator("#sitting li")).to_have_count(len(FILES))
    assert [body for _, _, body in proxy.requests if body] == list(FILES.values())


def test_a_chosen_file_takes_the_options_but_no_name_or_id_is_sent(coder, page, proxy):
    coder.choose("Code system", "icd9cm")
    page.get_by_label("Age in years").fill("70")
    page.get_by_label("Patient ID").fill("p-77")
    with page.expect_file_chooser() as chooser:
        coder.button("Open files").click()
    chooser.value.set_files({"name": "Ortiz.txt", "mimeType": "", "buffer": b"Gout."})
    expect(page.locator("#note-facts")).to_have_text("Inpatient · Age 70 · Patient p-77")
    url = "/tools/coding/code-note?top_k=100&age=70&code_system=icd9cm"
    assert [request for request in proxy.requests if request[2]] == [(url, "text/plain", b"Gout.")]


def test_a_bad_file_is_named_and_costs_neither_the_others_nor_typed_text(coder):
    coder.text.fill("Half typed")
    coder.drop({"scan.gif": b"GIF89a", "broken.json": b"{", "good.txt": b"Gout."})
    expect(coder.note).to_have_text("Gout.")
    expect(coder.errors.locator("p")).to_contain_text(["scan.gif: The page reads", "broken.json:"])
    coder.press("n")
    expect(coder.text).to_have_value("Half typed")


def test_a_failed_file_stays_listed_until_it_is_removed_or_coded(coder, page):
    coder.drop({"scan.gif": b"GIF89a", "late.txt": b" ", "good.txt": b"Gout."})
    expect(coder.note).to_have_text("Gout.")
    coder.button("Dismiss").click()
    expect(coder.errors).to_be_empty()
    coder.button("Next note").click()
    failed = page.locator("#sitting .failed")
    expect(failed).to_contain_text(["scan.gifNot coded. The page reads", "late.txtNot coded."])
    coder.drop({"late.txt": b"Asthma."})
    expect(coder.note).to_have_text("Asthma.")
    coder.press("n")
    expect(failed).to_have_count(1)
    coder.button("Remove scan.gif").click()
    expect(page.locator("#sitting strong")).to_have_text(["good.txt", "late.txt"])


@pytest.mark.parametrize("cover", ["Clinic visit", "Thought records"])
def test_a_form_that_is_out_of_sight_puts_nothing_on_a_file(coder, page, tmp_path, cover):
    for label, value in {"Patient ID": "p-1", "Note ID": "n-1", "Age in years": "70"}.items():
        page.get_by_label(label).fill(value)
    page.get_by_label("Seen or discharged").fill("2020-01-01")
    page.get_by_label("Sex").select_option("male")
    page.get_by_label("Setting").select_option("outpatient")
    page.get_by_text(cover, exact=True).click()
    expect(coder.text).to_be_hidden()
    coder.drop({"other.txt": b"Gout."})
    expect(page.locator("#note-id")).to_have_text("other.txt")
    expect(page.locator("#note-facts")).to_have_text("Inpatient")
    expect(page.locator("#note-edition")).not_to_contain_text("2020")
    expect(coder.status).to_contain_text("were not used")
    coder.press("Shift+A")
    (row,) = read_table(coder.download(tmp_path), ["id", "patient_id"])
    assert (row.text("id"), row.text("patient_id")) == ("other.txt", "")


def test_a_documents_own_setting_counts_unless_one_is_chosen(coder, page):
    coder.drop({"visit.hl7": OUTPATIENT_HL7})
    expect(page.locator("#note-facts")).to_have_text("Outpatient")
    coder.edit(age="50")
    expect(page.locator("#note-facts")).to_have_text("Outpatient · Age 50")
    coder.press("n")
    page.get_by_label("Setting").select_option("inpatient")
    coder.drop({"stay.hl7": OUTPATIENT_HL7})
    expect(page.locator("#note-facts")).to_have_text("Inpatient")


def test_a_cancelled_document_is_still_cancelled_after_an_edit(coder, page):
    coder.drop({"void.hl7": HL7.replace("T02", "T11").encode()})
    coder.edit(age="50")
    expect(page.locator("#note-warnings")).to_contain_text("marked as cancelled")
    expect(page.locator("#accept-rest")).to_have_text("Nothing left to decide")
