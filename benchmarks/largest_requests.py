"""The largest legal request of each kind, and the same at a share of its size."""

import base64
import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from benchmarks.load_notes import note_of
from notecoder.api.batches import MOST_ITEMS
from notecoder.api.thoughts import ThoughtRequest
from notecoder.documents.document import LARGEST_DOCUMENT, LONGEST_NOTE
from notecoder.thoughts.classifier import LONGEST_THOUGHT

# Just within the limits of docs/integration.md, which leaves room for the note's own lines.
_MARKUP = 480_000
_HL7_SEPARATORS = 120_000
_DOCUMENT_TEXT = 190_000
_THOUGHT_FIELDS = ThoughtRequest.model_fields.keys() - {"id"}


@dataclass(frozen=True)
class Kind:
    body: Callable[[float], str]  # From the share of the largest size.
    route: str = "/code-note"
    media_type: str = "application/json"


def _prose(characters: float, seed: int = 0) -> str:
    return note_of(int(characters) // 4, seed)[: int(characters)]


def _note(text: str) -> str:
    return json.dumps({"text": text, "top_k": 100})


def _repeated(phrase: str) -> Kind:
    return Kind(lambda share: _note(phrase * int(LONGEST_NOTE * share / len(phrase))))


def _shuffled(characters: float, words_a_sentence: int, seed: int) -> str:
    """No sentence comes twice, so none is answered from a cache."""
    chance, words = random.Random(seed), re.findall(r"[a-z]{3,}", note_of(10_000))
    count = int(characters) // (4 * words_a_sentence)
    sentences = (" ".join(chance.choices(words, k=words_a_sentence)) for _ in range(count))
    return ". I ".join(sentences)[: int(characters)]


def _record(share: float, seed: int = 0) -> dict[str, str]:
    return {
        name: _shuffled(LONGEST_THOUGHT * share, 3, seed * len(_THOUGHT_FIELDS) + place)
        for place, name in enumerate(sorted(_THOUGHT_FIELDS))
    }


def _note_batch(share: float) -> str:
    length = 0.95 * share * LARGEST_DOCUMENT / MOST_ITEMS  # JSON's escapes take the rest.
    items = [{"text": _prose(length, seed), "top_k": 100} for seed in range(MOST_ITEMS)]
    return json.dumps({"items": items})


def _thought_batch(share: float) -> str:
    return json.dumps({"items": [_record(share, seed) for seed in range(MOST_ITEMS)]})


def _lines(share: float) -> list[str]:
    return re.sub(r"[^\w\s.,:/-]", " ", _prose(_DOCUMENT_TEXT * share), flags=re.ASCII).split("\n")


def _filled(document: str, share: float) -> str:
    """Stretches the one @ in it, as a picture would, to bring it to its share of 10 MB."""
    return document.replace("@", "0" * (int(LARGEST_DOCUMENT * share) - len(document)))


def _html(share: float) -> str:
    text = "".join(f"<p>{escape(line)}</p>" for line in _lines(share))
    return _filled(f'<html>{text}{"<span></span>" * int(_MARKUP * share)}<img src="@">', share)


def _rtf(share: float) -> str:
    text, markup = "\\par ".join(_lines(share)), "\\b0" * int(_MARKUP * share)
    return _filled(f"{{\\rtf1\\ansi {text}{markup}{{\\pict @}}}}", share)


def _ccda(share: float) -> str:
    text = "".join(f"<paragraph>{escape(line)}</paragraph>" for line in _lines(share))
    markup = '<content ID="a"/>' * int(_MARKUP * share)
    return _filled(f'<section><text>{text}{markup}</text><id root="@"/></section>', share)


def _fhir(share: float) -> str:
    data = base64.b64encode("\n".join(_lines(share)).encode()).decode()
    resource = {
        "resourceType": "DocumentReference",
        "content": [{"attachment": {"contentType": "text/plain", "data": data}}],
        "extension": [{"url": "a"}] * int(_MARKUP * share),
        "id": "@",
    }
    return _filled(json.dumps(resource), share)


def _hl7(share: float) -> str:
    text = [f"OBX|1|TX|||{line}" for line in _lines(share)]
    markup = ["ZZZ|1"] * int(_HL7_SEPARATORS * share / 2)
    header = "MSH|^~\\&|||||||MDM^T02|1|P|2.5"
    return _filled("\r".join([header, *text, *markup, "ZZZ|@"]), share)


KINDS = {
    "note": Kind(lambda share: _note(_prose(LONGEST_NOTE * share))),
    "dense-note": _repeated("HTN CKD CHF "),
    "dense-list": _repeated("DM2, CKD 3, no CHF; fell, hip fx\n"),
    "shuffled-note": Kind(lambda share: _note(_shuffled(LONGEST_NOTE * share, 8, seed=0))),
    "text": Kind(lambda share: _prose(LONGEST_NOTE * share), media_type="text/plain"),
    "html": Kind(_html, media_type="text/html"),
    "rtf": Kind(_rtf, media_type="application/rtf"),
    "fhir": Kind(_fhir, media_type="application/fhir+json"),
    "ccda": Kind(_ccda, media_type="application/xml"),
    "hl7": Kind(_hl7, media_type="x-application/hl7-v2+er7"),
    "thought": Kind(lambda share: json.dumps(_record(share)), "/classify-thought-record"),
    "note-batch": Kind(_note_batch, "/code-note/batch"),
    "thought-batch": Kind(_thought_batch, "/classify-thought-record/batch"),
}
