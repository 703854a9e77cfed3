"""Any bytes give text or a clear refusal, within the limits, and nothing outside them is read."""

import json
import select
import socket
import zlib
from contextlib import suppress
from contextvars import copy_context
from itertools import count
from pathlib import Path
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notecoder.documents.document import DocumentError
from notecoder.documents.formats import SUFFIXES, read_document, read_file
from notecoder.documents.media import MEDIA_TYPES
from notecoder.runtime.interruption import on_stopping_point
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from tests.documents.writers import (
    CCDA,
    FHIR,
    HL7,
    HTML,
    RTF,
    TEXT,
    attachment,
    bundle,
    ccda_enclosing,
    every_format,
    message,
    obx,
    read,
    reference,
)

EXAMPLES = sorted((Path(__file__).parents[2] / "docs/examples").iterdir())
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
MARKUP = (
    r"{ } \ \u \'e9 \uc \bin9 \cell \row \* \v \ansicpg0 < > <td> </tr> <table> <li> <dl> & &#0; "
    r'&#xd800; " [ ] : , \ud800 null | ^ ~ \X0\ \XD8\ MSH OBX|1|ED|||^ ADD|'
).split()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_a_file_is_read_as_what_it_is_whatever_it_is_called(path, tmp_path):
    assert path.suffix in SUFFIXES
    expected = read_file(path)
    for name in (path.name.upper(), "note", "note.txt"):
        (tmp_path / name).write_bytes(path.read_bytes())
        misnamed = name == "note.txt" != path.name
        assert read_file(tmp_path / name) == expected.noting(
            "format_mismatch" if misnamed else None
        )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"%PDF-1.7 gout", "a PDF"),
        ("a.txt", b"PK\x03\x04gout", "Word"),
        ("a.txt", "gout".encode("utf-16le"), "byte order mark"),
        ("a.txt", "Sjögren's ".encode() + b"\xff", "mixes encodings"),
        ("a.txt", b" \n", "blank"),
        ("a.csv", b"id,text", ".csv file is not read"),
    ],
)
def test_a_file_that_is_no_note_is_refused(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(DocumentError, match=cause):
        read_file(tmp_path / name)


@pytest.mark.parametrize("text", ["T 38.5°", "“gout”", "5 µg – ½", "Ménière", "<5 mm {stable}"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_note_is_decoded_rightly(text, encoding):
    assert read(text.encode(encoding), TEXT).text == text


def test_nuls_that_pad_a_line_are_spaces():
    assert read("gout\0\0\r\nCHF\0", TEXT).text == "gout  \r\nCHF"


def enclosed(times):
    return (
        ccda_enclosing(enclosed(times - 1), CCDA) if times else "<section><text>a</text></section>"
    )


PAST_A_LIMIT = {
    "deep HTML": (lambda: "<div>" * 1_000_000, HTML, "200 levels"),
    "deep XML": (lambda: "<section>" * 201, CCDA, "200 levels"),
    "deep RTF": (lambda: "{\\rtf1" + "{" * 1_000_000, RTF, "200 levels"),
    "deep JSON": (lambda: "[" * 201 + "]" * 201, FHIR, "200 levels"),
    "deeper JSON": (lambda: "[" * 100_000, FHIR, "200 levels"),
    "deep attachments": (lambda: enclosed(4), CCDA, "3 deep"),
    "many attachments": (lambda: reference(*[attachment("a")] * 101), FHIR, "100 attachments"),
    "many fields": (lambda: message(obx("^" * 150_001)), HL7, "150,000"),
    "many objects": (lambda: "[" + "{}," * 500_001, FHIR, "500,000"),
    "markup of attachments": (
        lambda: reference(*[attachment(f"<p>a<style>{',' * 200_000}</style>", HTML)] * 3),
        FHIR,
        "500,000",
    ),
    "markup around an attachment": (
        lambda: reference(attachment("{\\rtf1 a" + "{}" * 600 + "}", RTF), title="[" * 499_000),
        FHIR,
        "500,000",
    ),
    "many attributes": (
        lambda: f"<p>a<style>{',' * 499_990}</style><b {' '.join(ascii_lowercase)}>",
        HTML,
        "500,000",
    ),
    "fields of attachments": (
        lambda: reference(*[attachment(message(obx("^" * 80_000)), HL7)] * 2),
        FHIR,
        "150,000",
    ),
    "long namespace": (lambda: f"<section xmlns='{'u' * 201}'/>", CCDA, "namespace"),
    "long text": (lambda: "a" * 200_001, TEXT, "200,000"),
    "long HTML": (lambda: f"<p>{'a' * 99}" * 2001, HTML, "200,000"),
    "long RTF": (lambda: "{\\rtf1 " + "a" * 9_000_000 + "}", RTF, "200,000"),
    "large": (lambda: " " * 10_000_001, TEXT, "10 MB"),
    "inflating": (
        lambda: ccda_enclosing(zlib.compress(b" " * 11_000_000), attributes='compression="ZL"'),
        CCDA,
        "10 MB",
    ),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_limit_is_named(case):
    body, media_type, limit = PAST_A_LIMIT[case]
    with pytest.raises(DocumentError, match=limit):
        read(body(), media_type)


def test_all_that_is_within_the_limits_is_read():
    assert read(enclosed(3), CCDA).text == "a"
    for opening in ("<div>" * 198, "<table><tr><td>" * 66, "<dl><dd>" * 99):
        assert read(f"{opening}a", HTML).text == "a"
    assert len(read("<p>" + "a" * 200_000, HTML).text) == 200_000


class Stopped(Exception):
    pass


@pytest.mark.parametrize("name", every_format(""))
def test_reading_stops_when_it_is_told_to(name):
    body, media_type = every_format("no gout\n" * 500)[name]
    calls = count()

    def stop_midway():
        if next(calls) == 300:
            raise Stopped

    context = copy_context()
    context.run(on_stopping_point.set, stop_midway)
    with pytest.raises(Stopped):
        context.run(lambda: NoteReader(Abbreviations({})).read(read(body, media_type).text))


def test_no_link_or_entity_is_followed(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("sepsis")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for url in (f"http://127.0.0.1:{listener.getsockname()[1]}/", secret.as_uri()):
            note = "<section><text>gout &e;</text></section>"
            for doctype in (
                f'SYSTEM "{url}"',
                f'[<!ENTITY e SYSTEM "{url}">]',
                '[<!ENTITY e "a">]',
            ):
                with pytest.raises(DocumentError, match="DOCTYPE"):
                    read(f"<!DOCTYPE section {doctype}>{note}", CCDA)
            include = (
                f'<include xmlns="http://www.w3.org/2001/XInclude" href="{url}" parse="text"/>'
            )
            assert read(note.replace("&e;", include), CCDA).text == "gout"
            page = f'<!DOCTYPE html SYSTEM "{url}"><img src="{url}"><iframe src="{url}"></iframe>'
            assert read(f"{page}gout", HTML).text == "gout"
            with pytest.raises(DocumentError, match="link"):
                read(reference({"url": url}), FHIR)
        assert not select.select([listener], [], [], 0)[0]


def gives_text_or_a_refusal(data, media_type):
    with suppress(DocumentError):
        document = read_document(data, media_type)
        assert document.text.strip().encode()
        assert document.age is None or 0 <= document.age < 125


@SEEDED
@given(st.binary() | st.text().map(str.encode), st.sampled_from(list(MEDIA_TYPES)), st.text())
def test_any_bytes(data, media_type, parameters):
    gives_text_or_a_refusal(data, media_type)
    gives_text_or_a_refusal(data, f"{media_type};charset{parameters}")


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
@SEEDED
@given(st.randoms(use_true_random=True))
def test_any_damage_to_a_document(path, random):
    data = bytearray(path.read_bytes())
    for _ in range(random.randint(1, 5)):
        at = random.randrange(len(data))
        data[at : at + random.choice([0, 1, 30])] = random.choice(MARKUP).encode()
    gives_text_or_a_refusal(bytes(data), TEXT)


FIELDS = """resourceType entry resource content attachment data url contained section subject
reference presentedForm conclusion text div contentType""".split()
LEAVES = st.sampled_from(
    [None, 1, "", "#", "Z291dA==", "\ud800", "Binary", "Composition", "Bundle"]
)
VALUES = st.recursive(LEAVES, lambda v: st.lists(v) | st.dictionaries(st.sampled_from(FIELDS), v))


@settings(SEEDED, max_examples=100)
@given(st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=3))
def test_any_shape_of_fhir(fields):
    for kind in ("DocumentReference", "DiagnosticReport", "Composition", "Binary", "Bundle"):
        gives_text_or_a_refusal(json.dumps(bundle({"resourceType": kind} | fields)).encode(), FHIR)


@settings(SEEDED, max_examples=50)
@given(st.lists(st.text("abcXYZ19 éµ’<>&{}:.", max_size=20), max_size=5))
def test_every_format_keeps_every_word(lines):
    text = "\n".join(["Note", *lines])
    for name, (body, media_type) in every_format(text).items():
        assert read(body, media_type).text.split() == text.split(), name
