"""DOCX files, from WordprocessingML."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_NAMESPACES = 'xmlns="urn:w" xmlns:w="urn:w"'


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def paragraph(*runs, look=""):
    return f"<p><pPr>{look}</pPr>{''.join(r if '<' in r else run(r) for r in runs)}</p>"


def docx(body, prologue="", **parts):
    """Each of `parts` is named for its kind, which is its id too."""

    def links(targets):
        listed = (f'<Relationship Id="{k}" Type="urn:/{k}" Target="{v}"/>' for k, v in targets)
        return f"<Relationships>{''.join(listed)}</Relationships>"

    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as file:
        file.writestr("_rels/.rels", links([("officeDocument", "word/document.xml")]))
        file.writestr("word/_rels/document.xml.rels", links(zip(parts, parts, strict=True)))
        whole = f"{prologue}<document {_NAMESPACES}><body>{body}</body></document>"
        file.writestr("word/document.xml", whole)
        for name, part in parts.items():
            is_xml = name != "aFChunk"
            file.writestr(f"word/{name}", f"<a {_NAMESPACES}>{part}</a>" if is_xml else part)
    return data.getvalue()
