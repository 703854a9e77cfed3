"""A program: a PDF on standard input -> its pages' words and shapes, as JSON on standard output.

pdfium is C code that is not thread-safe, and what it reads is untrusted, so each PDF has a process
to itself. It imports nothing of notecoder's, to start quickly.
"""

import ctypes
import json
import math
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_HYPHENS = {2: "-", 0xFFFE: "-"}  # As pdfium gives one at a line's end.
_MOST_SHAPES = 3000
_MOST_UNPACKED_BYTES = 1_000_000_000
_STREAM = re.compile(rb">>\s*+stream\r?\n(?=\x78[\x01\x5e\x9c\xda])")
_POINTS_OF_A_BOX = 5  # A rule, a tick or a cross has fewer.
_STEP = 16_384
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


class Refused(Exception):
    """With a key of the causes in pdf_process.py."""


def limit(seconds: int, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        # A core file would hold the patient's text.
        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: memory}
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # It is lower already, or macOS has no such limit.
                resource.setrlimit(kind, (most, most + (kind == resource.RLIMIT_CPU)))


def read(data: bytes, most_pages: int, most_characters: int) -> dict[str, Any]:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Refused("encrypted" if is_locked else "damaged") from None
    if len(pdf) > most_pages:
        raise Refused("pages")
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise Refused("xfa")
    is_encrypted = raw.FPDF_GetSecurityHandlerRevision(pdf) != -1
    is_damaged = not is_encrypted and _has_broken_stream(data)
    pdf.init_forms()
    pages = []
    for number in range(len(pdf)):
        try:
            page, marks = _flattened(pdf, number)
            text = page.get_textpage()
        except pdfium.PdfiumError:
            is_damaged = True
            continue
        if (most_characters := most_characters - text.count_chars()) < 0:
            raise Refused("characters")
        shapes = [*marks, *_shapes(page)]
        pages.append({"box": page.get_bbox(), "words": list(_words(text)), "shapes": shapes})
        page.close()
    return {"pages": pages, "damaged": is_damaged, "encloses": pdf.count_attachments() > 0}


def _has_broken_stream(data: bytes) -> bool:
    """pdfium reads one as far as it can, and says nothing of the rest."""
    unpacked = 0
    for stream in _STREAM.finditer(data):
        inflater = zlib.decompressobj()
        for start in range(stream.end(), len(data), _STEP):
            try:
                unpacked += len(inflater.decompress(data[start : start + _STEP]))
            except zlib.error:
                return True
            if unpacked > _MOST_UNPACKED_BYTES:
                raise Refused("memory")
            if inflater.eof:
                break
    return False


def _flattened(pdf: Any, number: int) -> tuple[Any, list[tuple[Any, ...]]]:
    """The page with its form's answers and typed comments drawn in, and its boxes and strikes."""
    page, marks, rect = pdf[number], [], raw.FS_RECTF()
    count = raw.FPDFPage_GetAnnotCount(page)
    for index in reversed(range(count)):
        note, kinds = raw.FPDFPage_GetAnnot(page, index), []
        if pdf.formenv and raw.FPDFAnnot_GetFormFieldType(pdf.formenv, note) in _BOXES:
            raw.FPDFAnnot_GetRect(note, rect)
            kind = "ticked" if raw.FPDFAnnot_IsChecked(pdf.formenv, note) else "empty"
            kinds = [(kind, rect.left, rect.bottom, rect.right, rect.top)]
        elif raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            quad = raw.FS_QUADPOINTSF()
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, part, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                kinds.append(("strike", min(xs), min(ys), max(xs), max(ys)))
        raw.FPDFPage_CloseAnnot(note)
        if kinds:
            marks += kinds
            raw.FPDFPage_RemoveAnnot(page, index)
    if count and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        page = pdf[number]
    return page, marks


def _shapes(page: Any) -> Iterator[tuple[Any, ...]]:
    paths = 0
    for shape in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        is_image = shape.type == raw.FPDF_PAGEOBJ_IMAGE
        paths += not is_image
        if is_image or paths <= _MOST_SHAPES:
            bounds, form = shape.get_bounds(), shape.container
            while form:
                bounds, form = form.get_matrix().on_rect(*bounds), form.container
            is_line = raw.FPDFPath_CountSegments(shape) < _POINTS_OF_A_BOX
            yield "image" if is_image else "line" if is_line else "path", *bounds


def _words(text: Any) -> Iterator[list[Any]]:
    """Each as the fields of a Word, in the order of drawing."""
    page, box, matrix = text.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    word: list[Any] = []
    cos, sin, degrees, size = 1.0, 0.0, 0, 1.0
    for index in range(text.count_chars()):
        number = raw.FPDFText_GetUnicode(page, index)
        character = _HYPHENS.get(number) or chr(min(number, sys.maxunicode))
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        if word:
            along, down = x.value * cos + y.value * sin, x.value * sin - y.value * cos
            runs_on = word[1] - size / 2 < along < word[2] + size / 2
            if character.isspace() or not runs_on or abs(down - word[3]) > size / 5:
                yield word
                word = []
        if character.isspace():
            continue
        if not word:
            raw.FPDFText_GetMatrix(page, index, matrix)
            degrees = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            size = abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d) or 1
            along, down = x.value * cos + y.value * sin, x.value * sin - y.value * cos
            mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(page, index))
            is_invisible = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            is_unmapped = raw.FPDFText_HasUnicodeMapError(page, index) == 1
            font = _symbol_font(page, index)
            word = ["", along, along, down, size, degrees, is_invisible, is_unmapped, font]
        raw.FPDFText_GetLooseCharBox(page, index, box)
        end = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
        word[0] += character
        word[2] = max(word[2], end)
    if word:
        yield word


def _symbol_font(page: Any, index: int) -> str:
    name = ctypes.create_string_buffer(64)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return name.value.decode("latin-1") if b"dings" in name.value else ""


def main() -> None:
    seconds, memory, pages, characters = map(int, sys.argv[1:])
    limit(seconds, memory)
    try:
        reply = json.dumps(read(sys.stdin.buffer.read(), pages, characters))
    except Refused as cause:
        reply = json.dumps({"refused": str(cause)})
    except MemoryError:
        reply = json.dumps({"refused": "memory"})
    except pdfium.PdfiumError:
        reply = json.dumps({"refused": "damaged"})
    sys.stdout.write(reply)


if __name__ == "__main__":
    main()
