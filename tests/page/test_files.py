import base64
import json

import pytest
from playwright.sync_api import expect

from tests.page.coder import Coder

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
FILES = {
    "windows.TXT": f"😀\r\n\r\n{TEXT}\r\n".encode("utf-16"),
    "old.txt": TEXT.encode("cp1252"),
    "page.htm": f"<h1>Visit</h1><p>{TEXT}</p>".encode(),
    "letter.rtf": rb"{\rtf1\ansi Seen at the caf\'e9. {\b Atrial} fibrillation.\par}",
    "binary.json": json.dumps(FHIR).encode(),
    "summary.xml": CCDA.encode(),
    "message.hl7": HL7.encode(),
}


@pytest.fixture
def coder(page, proxy):
    page.goto(proxy.url)
    return Coder(page)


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
    page.get_by_label("Age in years").fill("70")
    page.get_by_label("Patient ID").fill("p-77")
    with page.expect_file_chooser() as chooser:
        coder.button("Open files").click()
    chooser.value.set_files({"name": "Ortiz.txt", "mimeType": "", "buffer": b"Gout."})
    expect(page.locator("#note-facts")).to_have_text("Inpatient · Age 70 · Patient p-77")
    posted = [request for request in proxy.requests if request[2]]
    assert posted == [("/tools/coding/code-note?setting=inpatient&age=70", "text/plain", b"Gout.")]


def test_a_bad_file_is_named_and_costs_neither_the_others_nor_typed_text(coder):
    coder.text.fill("Half typed")
    coder.drop({"scan.pdf": b"%PDF-1.7", "broken.json": b"{", "good.txt": b"Gout."})
    expect(coder.note).to_have_text("Gout.")
    expect(coder.errors.locator("p")).to_contain_text(["scan.pdf: The page reads", "broken.json:"])
    coder.press("n")
    expect(coder.text).to_have_value("Half typed")
