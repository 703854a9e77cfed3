"""What the costliest documents and notes take to read, at full size and at a tenth of it.

python -m benchmarks.reading [WORD]    # only the cases whose names hold WORD
"""

import base64
import json
import random
import resource
import string
import sys
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

from notecoder.documents.document import DocumentError
from notecoder.documents.formats import read_document
from notecoder.runtime.interruption import on_stopping_point
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.text.spelling import Speller

# Each case is written for n = 100,000 at full size, which puts it at one of the limits.
FULL = 100_000
Case = Callable[[int], str]


def _b64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _section(inside: str) -> str:
    return f"<section><text>gout</text>{inside}</section>"


def _packed(html: str) -> str:
    data = _b64(zlib.compress(html.encode()))
    return f'<entry><text representation="B64" compression="ZL">{data}</text></entry>'


def _message(segments: str) -> str:
    return f"MSH|^~\\&|||||||ORU^R01|1|P|2.5\rOBX|1|TX|||gout\r{segments}"


def _resource(kind: str, **fields: object) -> dict[str, object]:
    return {"resourceType": kind, **fields}


def _json(kind: str, **fields: object) -> str:
    return json.dumps(_resource(kind, **fields), separators=(",", ":"))


def _bundle(*resources: dict[str, object]) -> str:
    return _json("Bundle", entry=[{"resource": resource} for resource in resources])


def _attached(text: str) -> dict[str, object]:
    return {"attachment": {"data": _b64(text.encode())}}


DOCUMENTS: dict[str, Case] = {
    "text, too long": lambda n: "😀" + "ab " * 33 * n,
    "html elements": lambda n: "<p>gout" + "<b id=1 lang=en></b>" * (49 * n // 10),
    "html attributes": lambda n: "<p>gout<b " + " ".join(f"a{i:x}" for i in range(9 * n)) + ">",
    "html attributes apart": lambda n: (
        "<p>gout" + f"<br {' '.join(string.ascii_lowercase)}>" * (38 * n // 100)
    ),
    "html entities": lambda n: "<p>gout" + "&#9; " * 19 * n,
    "html words, too long": lambda n: "<p>😀" + "ab " * 33 * n,
    "html lines, too long": lambda n: "<pre>" + "ab\n" * 33 * n,
    "html escapes": lambda n: "<p>gout" + "\x1b[m" * 33 * n,
    "html end tags": lambda n: "<div>" * 190 + "gout" + "</i>" * 24 * n,
    "html classes": lambda n: "<p class='" + "ab " * 33 * n + "'>gout",
    "html selectors": lambda n: (
        "<p>gout<style>" + ".abcdefghijklmnopqr," * (49 * n // 10) + "{display:none}</style>"
    ),
    "html wide table": lambda n: "<table><tr><td>gout" + "<td>" * (49 * n // 10),
    "html long table": lambda n: "<table><tr><th>Diagnosis<th>Present" + "<tr><td>a<td>" * n,
    "html spans": lambda n: "<p>gout<table>" + "<tr><td colspan=99><td>" * (16 * n // 10),
    "html row spans": lambda n: (
        "<p>gout<table><tr>" + "<td rowspan=0>a" * 20 + "<tr>" * (49 * n // 10)
    ),
    "html repeated cells, too long": lambda n: (
        "<table><tr>" + f"<td rowspan=0>{'a' * 200}" * 19 + "<tr><td>b" * (9 * n // 10)
    ),
    "html choices": lambda n: "<p>gout<select>" + "<option>a" * (49 * n // 10),
    "html boxes": lambda n: "<p>" + "a <input type=radio>" * (4 * n // 10),
    "html headers": lambda n: "<table>" + "<tr><th>a<th>b" * (n // 4),
    "html nested tables": lambda n: "<table><tr><td>" * 65 + "a<br>" * (9 * n // 10),
    "html nested loose text": lambda n: "<table><caption>" * 95 + "<table>" + "ab " * 33 * n,
    "html nested lists": lambda n: "<div>" + "<dl><dd>" * 95 + "a<br>" * (9 * n // 10),
    "html nested headings": lambda n: "<div><h1>" * 95 + "ab " * (6 * n // 10),
    "rtf groups": lambda n: r"{\rtf1 gout" + "{}" * (24 * n // 10) + "}",
    "rtf formats": lambda n: r"{\rtf1 gout" + r"\v\v0" * (24 * n // 10) + "}",
    "rtf characters": lambda n: r"{\rtf1 " + r"\u8217?" * (19 * n // 10) + "}",
    "rtf bytes": lambda n: r"{\rtf1 " + r"\'e9" * (19 * n // 10) + "}",
    "rtf fonts": lambda n: (
        r"{\rtf1{\fonttbl" + "".join(rf"\f{i}\fcharset0" for i in range(2 * n)) + "}gout}"
    ),
    "rtf picture": lambda n: r"{\rtf1 gout{\pict " + "00" * 49 * n + "}}",
    "rtf fields": lambda n: r"{\rtf1 " + r"{\field{\*\fldinst FORMCHECKBOX}}" * (6 * n // 10) + "}",
    "rtf table": lambda n: r"{\rtf1 " + r"a\cell\row " * (n // 2) + "}",
    "ccda sections": lambda n: _section("<component><section/></component>" * (24 * n // 10)),
    "ccda entries": lambda n: (
        "<section><text>"
        + "".join(f"<item ID='{i}'>a</item>" for i in range(n // 10))
        + "</text>"
        + "".join(
            f"<entry><procedure moodCode='INT'><text><reference value='{i % (n // 10)}'/></text>"
            "</procedure></entry>"
            for i in range(9 * n // 10)
        )
        + "</section>"
    ),
    "ccda bare entries": lambda n: _section(f"<entry>{'<observation/>' * (49 * n // 10)}</entry>"),
    "ccda attributes": lambda n: _section(
        "<a" + "".join(f" a{i:x}=''" for i in range(9 * n)) + "/>"
    ),
    "ccda nested titles": lambda n: _section(
        "<component><section><title>t</title>" * 95
        + f"<text>{'a<br/>' * (9 * n // 10)}</text>"
        + "</section></component>" * 95
    ),
    "ccda long titles": lambda n: _section(
        f"<component><section><title>{'ab ' * 33 * n}</title><text>a</text></section></component>"
    ),
    "ccda attachments": lambda n: _section(_packed("<p>a" + "<b></b>" * 4900) * (n // 1000)),
    "ccda attachments, too dense": lambda n: _section(_packed("<p>a" + "<i></i>" * 4 * n) * 7),
    "ccda attributes, too many": lambda n: _section(
        "<a b='cd' e='fg' h=''/>" * n
        + _packed(
            _section(
                "<a b='cd' e='fg' h=''/>" * (19 * n // 10)
                + _packed("<p " + " ".join(f"a{i:x}" for i in range(11 * n)) + ">")
            )
        )
    ),
    "ccda attachments of entities": lambda n: _section(_packed("<p>a" + "&#9; " * 19 * n) * 2),
    "fhir objects": lambda n: _json("Binary", data="Z291dA==", x=[{"a": "bc"}] * (49 * n // 10)),
    "fhir values": lambda n: _json("Binary", data="Z291dA==", x=["ab"] * 19 * n),
    "fhir sections": lambda n: _json("Composition", section=[{"text": {"div": "a"}}] * (n // 2)),
    "fhir entries": lambda n: _bundle(*[_resource("Patient")] * 2 * n),
    "fhir attachments": lambda n: _json(
        "DocumentReference", content=[_attached("<p>a" + "<b></b>" * 4900)] * (n // 1000)
    ),
    "fhir renditions": lambda n: _bundle(
        *[_resource("DocumentReference", content=[_attached("a " * 35_000)])] * (n // 1000)
    ),
    "fhir conclusions": lambda n: _bundle(
        *[_resource("DiagnosticReport", conclusion="a " * 4900)] * (n // 100)
    ),
    "fhir long conclusion": lambda n: _json("DiagnosticReport", conclusion="ab " * 33 * n),
    "fhir shared patient": lambda n: _bundle(
        _resource("Patient", gender=[0] * 45 * n),
        *[_resource("DiagnosticReport", conclusion="gout")] * (n // 100),
    ),
    "hl7 segments": lambda n: _message("OBX|1|TX|||a\r" * (n // 5)),
    "hl7 components": lambda n: _message("OBX|1|CE|||" + "a^b~" * (6 * n // 10)),
    "hl7 answers": lambda n: _message("OBX|1|ID|a||N\r" * (n // 5)),
    "hl7 escapes": lambda n: _message("OBX|1|TX|||" + "\\XE9\\ " * (7 * n // 10)),
    "hl7 long field": lambda n: _message("OBX|1|TX|||" + "ab " * 33 * n),
    "hl7 long label": lambda n: _message("OBX|1|ST|" + "ab " * 33 * n + "||a"),
}
NOTES: dict[str, Case] = {
    f"note of {unit!r}": lambda n, unit=unit: unit * (2 * n // len(unit))  # type: ignore[misc]
    for unit in (
        *("HTN CKD CHF ", "MS ", "no ", "unlikely ", "not a, ", "a", "a ", "a.", "a\n", "\n", "1."),
        *("é", "a\u0301", "non ", "☐ a ", "☐ a\n", "Plan: ", "Allergies:\n- a\n", "A The "),
        *("\x1b[1ma ", "\x1b]", "\x1b[1;"),
    )
}
NOTES["note of new words"] = lambda n: " ".join(
    "".join(random.choices(string.ascii_lowercase, k=7)) for _ in range(n // 4)
)


def measure(name: str, n: int) -> tuple[float, float, float, str]:
    """CPU seconds in all and between stopping points, the process's peak MB, and any refusal."""
    reader = NoteReader(Abbreviations({}), Speller({"pneumonia": 1}, []))
    body = (DOCUMENTS | NOTES)[name](n).encode()
    refusal = ""
    stops, last = [time.process_time()], time.monotonic()

    def note_stop() -> None:
        nonlocal last
        # The CPU's clock is too slow to ask at every call.
        if (now := time.monotonic()) > last + 0.002:
            last = now
            stops.append(time.process_time())

    on_stopping_point.set(note_stop)
    try:
        reader.read(body.decode()) if name in NOTES else read_document(body, "text/plain")
    except DocumentError as error:
        refusal = str(error)
    stops.append(time.process_time())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return stops[-1] - stops[0], max(b - a for a, b in pairwise(stops)), peak, refusal


def main(word: str = "") -> None:
    print("| Case | Seconds | Times a tenth's | Longest step | Peak MB | Refusal |")
    print("|---|---|---|---|---|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in filter(lambda name: word in name, DOCUMENTS | NOTES):
            tenth = pool.submit(measure, name, FULL // 10).result()[0]
            seconds, step, peak, refusal = pool.submit(measure, name, FULL).result()
            figures = f"{seconds:.2f} | {seconds / tenth:.0f} | {step:.2f} | {peak:.0f}"
            print(f"| {name} | {figures} | {refusal} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
