"""A PDF -> the note in its text layer."""

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import Document, NoText
from notecoder.documents.forms import boxes_first
from notecoder.documents.pdf_furniture import without_furniture
from notecoder.documents.pdf_order import lines_in_order
from notecoder.documents.pdf_pages import page_of
from notecoder.documents.pdf_paragraphs import typed_lines
from notecoder.documents.pdf_process import pdf_contents, refused

_END_WITHIN_BYTES = 4096


def read_pdf(data: bytes, allowance: Allowance) -> Document:
    # pdfium would give the pages that are left of a file that was cut short.
    if b"%%EOF" not in data.rstrip(b"\0\r\n ")[-_END_WITHIN_BYTES:]:
        raise refused("damaged")
    contents = pdf_contents(data, allowance)
    pages = [page_of(page) for page in contents["pages"]]
    furniture, bodies = without_furniture(pages, [lines_in_order(page) for page in pages])
    caveats = frozenset(caveat for page in pages for caveat in page.caveats)
    if not any(body and not page.is_scan for page, body in zip(pages, bodies, strict=True)):
        if contents["damaged"]:
            raise refused("damaged")
        if "unread_pages" in caveats:
            raise NoText(
                "It is a PDF with no text that can be read, such as a scan."
                " Run it through OCR, or send the note's text."
            )
    lines = [*furniture, "", *typed_lines(pages, bodies)]
    text = "\n".join(map(boxes_first, lines)).replace("\xad", "").strip("\n")
    return Document(text, caveats=caveats).noting(
        "damaged_document" if contents["damaged"] else None,
        "unread_attachment" if contents["encloses"] else None,
    )
