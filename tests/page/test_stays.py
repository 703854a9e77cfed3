"""Several documents as one stay."""

import re

from playwright.sync_api import expect

from tests.documents.docx_writer import docx, paragraph
from tests.documents.pdf_writer import printed

MARKUP = "<b>Ortiz$&.txt"
STAY = {
    "summary.pdf": printed("DISCHARGE SUMMARY\n\nDISCHARGE DIAGNOSES:\n1. Pneumonia."),
    MARKUP: "HISTORY AND PHYSICAL\n\nCheerful 😀.\n\nASSESSMENT:\n1. Pneumonia.".encode(),
    "day 2.docx": docx(paragraph("PROGRESS NOTE") + paragraph("Hypokalemia. Replace potassium.")),
}


def test_a_stay_is_one_review_whose_evidence_leads_through_its_documents(proxied, proxy, page):
    coder, shown = proxied, page.locator("#document option:checked")
    coder.in_icd10()
    coder.choose("Several files are", "stay")
    coder.drop(STAY)
    expect(page.locator("#note-facts")).to_have_text("Inpatient · Age 70 · Female")
    expect(page.locator("#document option")).to_contain_text([MARKUP, "day 2.docx", "summary.pdf"])
    coder.select("E87.6")
    expect(shown).to_have_text("● 2/3 Progress note · day 2.docx")
    expect(coder.chosen).to_have_text("Hypokalemia")

    coder.select("J18.9")
    expect(shown).to_contain_text("summary.pdf")
    coder.press("e")
    expect(coder.status).to_have_text(f"Evidence 2 of 2, in {MARKUP}: Pneumonia")
    expect(coder.note).to_contain_text("Cheerful")
    assert coder.chosen.all_text_contents() == ["Pneumonia"]
    coder.press("]")
    expect(coder.chosen).to_have_count(0)
    coder.note.get_by_text("Hypokalemia").click()
    expect(page.locator("#suggestions .selected .code")).to_have_text("E87.6")
    coder.button("Previous document").click()
    coder.note.get_by_text("Pneumonia").click()
    expect(shown).to_contain_text(MARKUP)
    coder.row("J18.9").get_by_role("button", name="Discharge summary").click()
    expect(shown).to_contain_text("summary.pdf")

    coder.button("Accept J18.9").click()
    coder.button("Edit the note").click()
    page.get_by_label("Admitted").fill("2026-03-01")
    page.get_by_label("Date of day 2.docx").fill("2025-01-01")
    coder.button("Suggest codes").click()
    expect(page.locator("#note-warnings")).to_contain_text("day 2.docx is dated outside the stay")
    expect(page.locator("#note-edition")).to_have_text("ICD-10-CM/PCS · 2026-03-01 to 2026-03-05")
    expect(coder.final_codes).to_have_text(["J18.9"])
    expect(page.locator("main b")).to_have_count(0)
    assert not [sent for sent in proxy.requests if re.search("Ortiz|docx", repr(sent))]


def test_a_file_that_cannot_be_read_is_named_and_no_part_of_its_stay_is_coded(coder, page):
    coder.choose("Several files are", "stay")
    for name, data in {"scan.gif": b"GIF89a", "broken.json": b"{"}.items():
        coder.drop({"a.txt": b"Gout.", name: data})
        expect(coder.errors).to_contain_text(f"a.txt and 1 more: {name}: ")
    expect(page.locator("#sitting strong")).to_have_text(["a.txt and 1 more"])
    expect(coder.note).to_be_hidden()
