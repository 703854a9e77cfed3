"""A DOCX -> its headers and footers, its body and its footnotes."""

import re
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from notecoder.documents.allowance import Allowance
from notecoder.documents.attachments import ReadAttached, not_read
from notecoder.documents.document import Caveat, Document, NoText
from notecoder.documents.docx_body import Body, with_square_bullets
from notecoder.documents.docx_package import Package, attribute
from notecoder.documents.docx_styles import Styles
from notecoder.documents.lines import BLANK, Line, laid_out

_PAGE_NUMBER = re.compile(r"\bpage \d+(?: of \d+)?\b|^\s*\d+\s*$", re.IGNORECASE)


def read_docx(data: bytes, read: ReadAttached, allowance: Allowance) -> Document:
    package = Package(data, allowance)
    name = dict(package.related("").values()).get("officeDocument", "")
    is_word = name and not name.startswith(("xl/", "ppt/"))
    if not is_word or (body := package.xml(name).find("body")) is None:
        raise not_read("a zip or Office file that is not a Word document")
    related = package.related(name)
    caveats: set[Caveat] = set()

    def parts(*kinds: str) -> list[Element]:
        names = dict.fromkeys(part for kind, part in related.values() if kind in kinds)
        return [package.xml(part) for part in names]

    styles, numbering = ([*parts(kind), Element("")][0] for kind in ("styles", "numbering"))
    enclosed = partial(_enclosed, package, related, read, caveats)
    reader = Body(Styles(styles, numbering), enclosed)
    lines = reader.lines_of(body)
    if reader.has_picture and not any(line.text for line in lines):
        raise NoText("It is a Word file with only pictures, such as scans. Send the note's text.")
    # Before the body, or they would run on in its last section.
    running = [line.text for part in parts("header", "footer") for line in reader.lines_of(part)]
    once = dict.fromkeys(_PAGE_NUMBER.sub("", text).strip() for text in running)
    notes = [
        line
        for part in parts("footnotes", "endnotes")
        for note in part
        if attribute(note, "type") in ("", "normal")
        for line in reader.lines_of(note)
    ]
    lines = [*(Line(text) for text in once if text), BLANK, *lines, BLANK, *notes]
    texts = with_square_bullets("\0".join(line.text for line in lines)).split("\0")
    text = laid_out(replace(line, text=text) for line, text in zip(lines, texts, strict=True))
    return Document(text).noting(
        *caveats,
        "omitted_text" if reader.omitted else None,
        "unread_pages" if reader.has_picture else None,
        "unread_attachment" if reader.has_object else None,
    )


def _enclosed(
    package: Package,
    related: dict[str, tuple[str, str]],
    read: ReadAttached,
    caveats: set[Caveat],
    id: str,
) -> list[Line]:
    """Programs that write DOCX often enclose HTML or RTF, and leave it to Word to convert."""
    _, name = related.get(id, ("", ""))
    try:
        if name not in package or name.lower().endswith((".mht", ".mhtml")):
            raise not_read()
        document = read(package.data(name), "text/html" if ".htm" in name.lower() else "")
    except NoText:
        caveats.add("unread_attachment")
        return []
    caveats |= document.caveats
    return [Line(text) for text in document.text.splitlines()]
