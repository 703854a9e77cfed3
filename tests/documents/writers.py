"""A note's text, written in each format as an EHR would."""

import base64
import json
from html import escape

from notecoder.documents.formats import read_document

TEXT, HTML, RTF = "text/plain", "text/html", "application/rtf"
FHIR, CCDA, HL7 = "application/fhir+json", "application/xml", "x-application/hl7-v2+er7"


def read(body, media_type):
    body = json.dumps(body) if isinstance(body, dict) else body
    return read_document(body if isinstance(body, bytes) else body.encode(), media_type)


def b64(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


def html(text):
    return "".join(f"<p>{escape(line) or '&nbsp;'}</p>" for line in text.split("\n"))


def rtf(text):
    units = memoryview(text.encode("utf_16_le")).cast("h")
    body = "".join(chr(u) if 0 < u < 128 and chr(u) not in "\\{}" else f"\\u{u}?" for u in units)
    return "{\\rtf1\\ansi " + body.replace("\n", "\\par\n") + "}"


def table(*rows, head=None):
    cells = [("th", head)] * bool(head) + [("td", row) for row in rows]
    row = "".join(
        "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in row.split("|")) + "</tr>"
        for tag, row in cells
    )
    return f"<table>{row}</table>"


def rtf_table(*rows):
    cells = (row.replace("|", r"\cell ") for row in rows)
    return "".join(rf"\trowd\cellx9\pard\intbl {row}\cell\row " for row in cells) + r"\pard "


def attachment(data, media_type=TEXT):
    return {"contentType": media_type, "data": b64(data)}


def reference(*attachments, **fields):
    content = [{"attachment": part} for part in attachments]
    return {"resourceType": "DocumentReference", "content": content, **fields}


def bundle(*resources):
    return {"resourceType": "Bundle", "entry": [{"resource": part} for part in resources]}


def composition(narrative, **fields):
    return {"resourceType": "Composition", "section": [{"text": {"div": narrative}}], **fields}


def section(title, narrative, code="", more=""):
    inside = f'<code code="{code}"/><title>{title}</title><text>{narrative}</text>{more}'
    return f"<component><section>{inside}</section></component>"


def ccda(*sections, header="", body=None):
    body = body or f"<structuredBody>{''.join(sections)}</structuredBody>"
    inside = f"{header}<component>{body}</component>"
    return f'<ClinicalDocument xmlns="urn:hl7-org:v3">{inside}</ClinicalDocument>'


def ccda_enclosing(data, media_type=TEXT, attributes=""):
    text = f'<text mediaType="{media_type}" representation="B64" {attributes}>{b64(data)}</text>'
    return ccda(body=f"<nonXMLBody>{text}</nonXMLBody>")


def message(*segments, kind="MDM^T02", charset=""):
    return "\r".join([f"MSH|^~\\&|||||20140602||{kind}|1|P|2.5||||||{charset}", *segments])


def obx(value, kind="TX", name="", status="F"):
    return f"OBX|1|{kind}|{name}||{value}||||||{status}"


def every_format(text):
    """Names, with a body and its type."""
    lines = text.split("\n")
    forms = {name: (text.encode(name), TEXT) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")}
    forms |= {
        "utf-16be": (text.encode("utf-16be"), f'{TEXT}; Charset="UTF-16BE"'),
        "crlf": (text.replace("\n", "\r\n"), TEXT),
        "html paragraphs": (html(text), HTML),
        "html breaks": (escape(text).replace("\n", "<br>\n").encode("cp1252"), HTML),
        "html pre": (f"<pre>{escape(text)}</pre>".encode("utf-16"), HTML),
        "rtf": (rtf(text), RTF),
        "binary": (json.dumps({"resourceType": "Binary", **attachment(text)}), FHIR),
        "fhir rtf": (json.dumps(bundle(reference(attachment(rtf(text), RTF)))), FHIR),
        "fhir ccda": (json.dumps(reference(attachment(ccda_enclosing(text), CCDA))), FHIR),
        "ccda breaks": (ccda(section("", escape(text).replace("\n", "<br/>"))), CCDA),
        "ccda html": (ccda_enclosing(html(text), HTML).encode("utf-16"), "text/xml"),
        "mdm": (message(*map(obx, lines)).encode("cp1252"), HL7),
        "oru": (message(obx("\\.br\\".join(lines), "FT"), kind="ORU^R01"), HL7),
        "hl7 rtf": (message(obx(f"^text^rtf^Base64^{b64(rtf(text))}", "ED")), HL7),
    }
    return forms
