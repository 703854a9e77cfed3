"""A PDF gives the text that was typed, or says what it could not read."""

import sys
import zlib
from contextvars import copy_context
from pathlib import Path

import psutil
import pytest

from notecoder.documents import pdf_process
from notecoder.documents.document import DocumentError, TooLarge
from notecoder.runtime.interruption import on_stopping_point
from tests.documents.pdf_writer import LOCK, PDF, SCAN, at, bomb, pdf, printed, slow
from tests.documents.writers import (
    CCDA,
    FHIR,
    HL7,
    TEXT,
    attachment,
    b64,
    bundle,
    ccda_enclosing,
    message,
    obx,
    read,
    reference,
)

GOUT = at(72, 100, "Gout")
PROSE = (
    "She came with a week of cough and was found on the first film to have no sign of"
    " pneumonia, though she was treated for it until the cultures came back."
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the memory.")


def test_wrapped_lines_are_joined_and_typed_ones_are_kept():
    text = f"DIAGNOSES:\n1. Gout.\n2. Asthma\nAnemia\n\nCOURSE: {PROSE}\nPLAN: {PROSE}"
    document = read(printed(text), PDF)
    assert (document.text, document.caveats) == (text, set())


def test_a_printers_hyphen_goes_and_a_writers_stays():
    lead = "She was seen in the clinic on several days of the last month, and has"
    lines = [f"{lead} pancre-", f"atitis. {lead[8:]} insulin-", "dependent diabetes."]
    text = read(pdf(at(72, 100, *lines)), PDF).text
    assert "has pancreatitis." in text
    assert text.endswith("has insulin-dependent diabetes.")


def test_running_headers_come_once_and_break_no_sentence():
    def page(number, y, line):
        return at(72, y, line) + at(72, 40, "Stroke Unit") + at(72, 760, f"Page {number} of 2")

    full = "She came with a week of cough and was found on the first film of all to have no"
    document = read(pdf(page(1, 700, full), page(2, 80, "pneumonia.")), PDF)
    assert document.text == f"Stroke Unit\n\n{full} pneumonia."


def test_columns_tables_and_forms_are_read_in_their_own_order():
    columns = at(72, 100, "HISTORY:", "Gout", "Asthma") + at(300, 100, "FAMILY HISTORY:", "Stroke")
    row = at(72, 200, "Kidney", "failure") + at(200, 200, "Ruled out")
    form = at(72, 300, "Diabetes:", "Smoker:") + at(200, 300, "No", "Yes")
    assert read(pdf(form + columns + row), PDF).text.split("\n\n") == [
        "HISTORY:\nGout\nAsthma",
        "FAMILY HISTORY:\nStroke",
        "Kidney failure\tRuled out",
        "Diabetes:\tNo\nSmoker:\tYes",
    ]


def test_a_page_on_its_side_is_read():
    turned = f"q 0 1 -1 0 792 0 cm {at(72, 300, 'No gout', 'Asthma')} Q"
    assert read(pdf(turned, page_fields="/Rotate 90"), PDF).text == "No gout\nAsthma"


def test_a_forms_answers_and_boxes_are_read():
    widget = "<</Type/Annot/Subtype/Widget/F 4"
    fields = [
        f"{widget}/FT/Btn/T(a)/V/Yes/AS/Yes/AP<</N<</Yes 7 0 R>>>>/Rect[72 690 82 700]>>",
        f"{widget}/FT/Btn/T(b)/V/Off/AS/Off/AP<</N<</Yes 7 0 R>>>>/Rect[72 678 82 688]>>",
        f"{widget}/FT/Tx/T(c)/V(Anemia)/DA(/F 10 Tf)/Rect[130 664 300 678]>>",
        "<</Subtype/Form/BBox[0 0 9 9]/Length 0>>stream\n\nendstream",
    ]
    listed = "[4 0 R 5 0 R 6 0 R]"
    form = pdf(
        at(86, 100, "Gout", "Asthma", "Other:"),
        objects=fields,
        page_fields=f"/Annots{listed}",
        catalog=f"/AcroForm<</Fields{listed}/DR<</Font<</F 3 0 R>>>>>>",
    )
    assert read(form, PDF).text.split() == "☒ Gout ☐ Asthma Other: Anemia".split()


def broken_page():
    data = zlib.compress(at(72, 100, "Asthma").encode())
    return data[:4] + b"\xff" * 8 + data[12:]


@pytest.mark.parametrize(
    ("pages", "caveat"),
    [
        ([GOUT, SCAN], "unread_pages"),
        ([f"{SCAN} 3 Tr {GOUT}"], "recognized_text"),
        ([GOUT, broken_page()], "damaged_document"),
        (
            [f"{GOUT}{at(72, 112, 'Sepsis')} 72 683 m 108 683 l S 3 Tr {at(72, 124, 'Coma')}"],
            "omitted_text",
        ),
    ],
)
def test_what_is_not_read_gives_a_warning(pages, caveat):
    document = read(pdf(*pages), PDF)
    assert (document.text, document.caveats) == ("Gout", {caveat})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(SCAN + at(72, 20, "Faxed on 1 May from Ward 4"), SCAN), "such as a scan"),
        (lambda: pdf(GOUT, trailer=LOCK), "encrypted"),
        (lambda: pdf(GOUT)[:-40], "damaged or cut short"),
        (lambda: b"%PDF-1.4\nGout\n%%EOF", "damaged"),
        (lambda: b64(pdf(GOUT)), "not a PDF file"),
        (lambda: pdf(GOUT, copies=100_000), "over 500 pages"),
        (lambda: pdf(at(0, 100, *["a" * 30_000] * 14)), "200,000 characters"),
    ],
)
def test_a_refusal_names_the_cause(make, cause):
    with pytest.raises(DocumentError, match=cause):
        read(make(), PDF)


@on_linux
def test_a_decompression_bomb_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_process, "MOST_MEMORY", 150_000_000)
    assert read(bomb(1), PDF).text == "Gout"
    with pytest.raises(DocumentError, match="too much memory"):
        read(bomb(100), PDF)


@on_linux
def test_a_reader_that_runs_on_is_ended(monkeypatch):
    monkeypatch.setattr(pdf_process, "CPU_SECONDS", 1)
    with pytest.raises(TooLarge, match="too long"):
        read(slow(), PDF)


def test_the_reader_ends_when_nobody_waits():
    readers = []

    def stop_once_it_runs():
        name = Path(pdf_process.__file__).with_name("pdf_child.py")
        children = psutil.Process().children()
        readers.extend(c for c in children if c.status() != "zombie" and str(name) in c.cmdline())
        if readers:
            raise InterruptedError

    context = copy_context()
    context.run(on_stopping_point.set, stop_once_it_runs)
    with pytest.raises(InterruptedError):
        context.run(read, slow(), PDF)
    assert not readers[0].is_running()


@pytest.mark.parametrize(
    ("body", "media_type", "caveats"),
    [
        (pdf(GOUT), TEXT, "format_mismatch"),
        (reference(attachment(pdf(GOUT), PDF)), FHIR, ""),
        (ccda_enclosing(pdf(GOUT), PDF), CCDA, ""),
        (message(obx(f"^AP^PDF^Base64^{b64(pdf(GOUT))}", "ED")), HL7, ""),
        (
            message(obx("Gout"), obx(f"^AP^PDF^Base64^{b64(pdf(SCAN))}", "ED")),
            HL7,
            "unread_attachment",
        ),
        (
            bundle(reference(attachment("Gout")), reference(attachment(printed("Gout, 2"), PDF))),
            FHIR,
            "unread_attachment",
        ),
    ],
    ids=lambda value: value if value in (TEXT, FHIR, CCDA, HL7) else "",
)
def test_it_is_read_in_any_envelope_and_never_costs_the_text_beside_it(body, media_type, caveats):
    document = read(body, media_type)
    assert (document.text, document.caveats) == ("Gout", set(caveats.split()))


def test_it_wins_over_a_text_that_only_points_to_it():
    both = reference(attachment("See attached."), attachment(printed(PROSE), PDF))
    assert read(both, FHIR).text == PROSE
