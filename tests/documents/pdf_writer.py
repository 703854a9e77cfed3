"""Small PDFs, drawn by hand so that a test chooses each word's place and order."""

import textwrap
import zlib

PDF = "application/pdf"
PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"
SCAN = f"q 612 0 0 792 0 0 cm {PICTURE} Q "
LOCK = (
    f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
    f"/ID[<{'00' * 16}><{'00' * 16}>]"
)


def at(x, y, *lines, size=10):
    """Lines of Courier, whose letters are 6 points wide, from `y` points below the top."""
    escaped = (line.replace("(", r"\(").replace(")", r"\)") for line in lines)
    return "".join(
        f"BT /F {size} Tf {x} {792 - y - 12 * row} Td ({line}) Tj ET "
        for row, line in enumerate(escaped)
    )


def printed(text):
    lines = [part for line in text.split("\n") for part in textwrap.wrap(line, 78) or [""]]
    return pdf(*(at(72, 100, *lines[top : top + 50]) for top in range(0, len(lines), 50)))


def pdf(*pages, trailer="", catalog="", page_fields="", objects=(), copies=1):
    """A page is its drawing, or that deflated. `objects` are numbered from 4."""
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * n} 0 R" for n in [*range(len(pages))] * copies)
    parts = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Count {len(pages) * copies}/Kids[{kids}]/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
        *objects,
    ]
    for page in pages:
        data = page if isinstance(page, bytes) else zlib.compress(page.encode("cp1252"))
        parts += [
            f"<</Type/Page/Parent 2 0 R/Contents {len(parts) + 2} 0 R{page_fields}"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(data)}/Filter/FlateDecode>>stream\n{data.decode('latin1')}\nendstream",
        ]
    body, places = "%PDF-1.4\n", ""
    for number, part in enumerate(parts, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{part}\nendobj\n"
    count = len(parts) + 1
    table = f"xref\n0 {count}\n0000000000 65535 f \n{places}"
    ending = f"trailer<</Size {count}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + ending).encode("latin1")


def bomb(megabytes):
    """A page whose drawing is that many megabytes of spaces."""
    deflater = zlib.compressobj()
    first, block = (
        deflater.compress(text) + deflater.flush(zlib.Z_FULL_FLUSH)
        for text in (at(72, 100, "Gout").encode(), b" " * 1_000_000)
    )
    check, spaces = zlib.adler32(at(72, 100, "Gout").encode()), b" " * 1_000_000
    for _ in range(megabytes):
        check = zlib.adler32(spaces, check)
    return pdf(first + block * megabytes + b"\x03\x00" + check.to_bytes(4))


def slow():
    """Each of 500 pages has pdfium parse 20 MB that draw nothing."""
    return pdf(zlib.compress(b"q Q " * 5_000_000), copies=500)
