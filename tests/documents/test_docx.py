"""A DOCX gives what Word shows, less what is hidden, struck out or deleted."""

from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest
from docx import Document as WordDocument

from notecoder.documents.document import DocumentError
from tests.documents.docx_writer import DOCX, docx, paragraph, run
from tests.documents.writers import (
    CCDA,
    FHIR,
    HL7,
    attachment,
    b64,
    ccda_enclosing,
    message,
    obx,
    read,
    reference,
)

GOUT = paragraph("Gout")
BOX = f"<txbxContent>{paragraph('Asthma')}</txbxContent>"
OLD_WORD = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
PICTURE = (
    '<r><drawing><inline><extent cx="6000000" cy="8000000"/>'
    "<graphic><graphicData><pic/></graphicData></graphic></inline></drawing></r>"
)


def control(properties, text):
    return f"<sdt><sdtPr>{properties}</sdtPr><sdtContent>{run(text)}</sdtContent></sdt>"


def field(data):
    return f"<r><fldChar><ffData>{data}</ffData></fldChar><instrText>FORM</instrText></r>"


def test_headers_headings_lists_and_tables_are_read():
    word = WordDocument()
    word.sections[0].header.paragraphs[0].text = "Mercy Hospital"
    word.sections[0].footer.paragraphs[0].text = "Page 1 of 2"
    word.add_heading("Diagnoses")
    for item, style in [("Gout", "List Number"), ("CHF", "List Number"), ("Mild", "List Bullet")]:
        word.add_paragraph(item, style)
    table = word.add_table(3, 2)
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Asthma"
    for place, text in {(0, 0): "Problem", (0, 1): "Status", (1, 1): "Mild", (2, 1): "Old"}.items():
        table.cell(*place).text = text
    word.save(data := BytesIO())
    document = read(data.getvalue(), DOCX)
    assert not document.caveats
    assert document.text == (
        "Mercy Hospital\n\nDiagnoses:\n1. Gout\n2. CHF\n- Mild\n"
        "Problem\tStatus\nAsthma\tMild\nAsthma\tOld"
    )


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["Go", f"<ins>{run('ut')}</ins>", "<r><br/><t>CHF</t></r>"], "Gout\nCHF"),
        (
            [run("Gout", '<strike w:val="0"/>'), run("2", '<vertAlign w:val="superscript"/>')],
            "Gout^2",
        ),
        (
            [
                "Gout",
                f"<r><AlternateContent><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></AlternateContent></r>",
            ],
            "Gout\nAsthma",
        ),
        ([control("", "Gout"), control("<showingPlcHdr/>", "e.g. sepsis")], "Gout"),
        ([control('<checkbox><checked w:val="1"/></checkbox>', "x"), "Gout"], "☒ Gout"),
        ([field('<checkBox><default w:val="0"/></checkBox>'), "Gout"], "☐ Gout"),
        (["Gout ", control("<dropDownList/>", "No")], "Gout: No"),
        (["Gout", field('<ddList><listEntry w:val="Select"/></ddList>')], "Gout: Not answered"),
        (['<r><sym w:font="Wingdings" w:char="F0FE"/></r>', "Gout"], "☒ Gout"),
    ],
)
def test_a_paragraph_is_read_as_it_is_shown(runs, text):
    document = read(docx(paragraph(*runs)), DOCX)
    assert (document.text, document.caveats) == (text, set())


@pytest.mark.parametrize(
    ("more", "caveat"),
    [
        (paragraph("<del><r><delText>Sepsis</delText></r></del>"), "omitted_text"),
        (paragraph(f"<moveFrom>{run('Sepsis')}</moveFrom>"), "omitted_text"),
        (paragraph(run("Sepsis", "<strike/>"), run("Coma", "<vanish/>")), "omitted_text"),
        (paragraph("Sepsis", look='<pStyle w:val="Hint"/>'), "omitted_text"),
        (f"<tbl><tr><trPr><del/></trPr><tc>{paragraph('Coma')}</tc></tr></tbl>", "omitted_text"),
        (paragraph(PICTURE), "unread_pages"),
        ('<altChunk w:id="elsewhere"/>', "unread_attachment"),
    ],
)
def test_what_is_left_out_gives_a_warning(more, caveat):
    styles = (
        '<style w:styleId="Hidden"><rPr><vanish/></rPr></style>'
        '<style w:styleId="Hint"><basedOn w:val="Hidden"/></style>'
    )
    document = read(docx(GOUT + more, styles=styles), DOCX)
    assert (document.text, document.caveats) == ("Gout", {caveat})


def test_enclosed_html_and_footnotes_are_read():
    parts = {"aFChunk": "<p>Gout</p>", "footnotes": f"<footnote>{paragraph('CHF')}</footnote>"}
    assert read(docx('<altChunk w:id="aFChunk"/>', **parts), DOCX).text == "Gout\n\nCHF"


def test_it_is_read_in_any_envelope():
    data = docx(GOUT)
    for body, media_type in [
        (reference(attachment(data, DOCX)), FHIR),
        (reference(attachment(data, "application/msword")), FHIR),
        (ccda_enclosing(data, DOCX), CCDA),
        (message(obx(f"^AP^DOCX^Base64^{b64(data)}", "ED")), HL7),
    ]:
        assert read(body, media_type).text == "Gout"


def zipped(count):
    with ZipFile(data := BytesIO(), "w") as file:
        for number in range(count):
            file.writestr(str(number), "")
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: OLD_WORD + "WordDocument".encode("utf_16_le"), r"old Word \(.doc\)"),
        (lambda: OLD_WORD + "EncryptedPackage".encode("utf_16_le"), "encrypted"),
        (lambda: docx(GOUT)[:-30], "damaged or cut short"),
        (lambda: zipped(1), "not a Word document"),
        (lambda: docx(paragraph(PICTURE)), "only pictures"),
        (lambda: docx(GOUT + " " * 30_000_000), "unpacks to over 30 MB"),
        (lambda: docx(GOUT) + b"PK\x01\x02" * 60_000, "pieces of markup"),
        (lambda: docx(paragraph("a" * 200_001)), "200,000 characters"),
        (lambda: docx("<sdt>" * 201), "200 levels"),
        (lambda: docx(paragraph("&a;"), '<!DOCTYPE a [<!ENTITY a "Gout">]>'), "DOCTYPE"),
    ],
)
def test_a_refusal_names_the_cause(make, cause):
    with pytest.raises(DocumentError, match=cause):
        read(make(), DOCX)


def test_a_changed_byte_gives_the_note_or_a_refusal():
    data, chance = docx(GOUT), Random(0)
    for place in range(4, len(data)):
        changed = data[:place] + chance.randbytes(1) + data[place + 1 :]
        try:
            assert read(changed, DOCX).text == "Gout"
        except DocumentError as error:
            assert "Gout" not in str(error)
