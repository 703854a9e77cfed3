"""The codes that the tabular list and the procedure tables define, as an order file lists them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element

from notecoder.training.code_systems.icd10cm.sources.order import Listed

# The one exception to a category's seventh characters is stated in prose, under S06.
_EXCEPTION = re.compile(
    r"7th characters? (?P<sevenths>.+?) do(?:es)? not apply to codes in category (?P<category>\w+)"
    r" with 6th character (?P<sixths>.+)"
)


def read_diagnosis_codes(root: Element) -> dict[str, Listed]:
    barred = {
        (found["category"], sixth, seventh)
        for note in root.iter("note")
        if (found := _EXCEPTION.search(" ".join((note.text or "").split())))
        for sixth in re.findall(r"\b\d\b", found["sixths"])
        for seventh in re.findall(r"\b[\dA-Z]\b", found["sevenths"])
    }
    return {
        code: listed
        for category in root.iterfind("chapter/section/diag")
        for code, listed in _expanded(category, {})
        if (code[:3], code[6:7], code[7:]) not in barred
    }


def _expanded(node: Element, sevenths: dict[str, str]) -> Iterator[tuple[str, Listed]]:
    code, title = node.findtext("name", "").strip(), _plain(node.findtext("desc", ""))
    own = node.iterfind("sevenChrDef/extension")
    sevenths = {e.get("char", ""): _plain(e.text or "") for e in own} or sevenths
    children = node.findall("diag")
    takes_seventh = bool(sevenths) and not children and len(code) < 8
    yield code, Listed(not children and not takes_seventh, title)
    for child in children:
        yield from _expanded(child, sevenths)
    if takes_seventh:
        padded = (code if "." in code else f"{code}.").ljust(7, "X")
        for seventh, meaning in sevenths.items():
            yield padded + seventh, Listed(True, f"{title}, {meaning}")


def _plain(title: str) -> str:
    """The order files have no accents."""
    letters = unicodedata.normalize("NFD", " ".join(title.split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def read_procedure_codes(root: Element) -> set[str]:
    """The tables give no titles."""
    return {
        "".join(characters)
        for table in root.iter("pcsTable")
        for row in table.findall("pcsRow")
        for characters in product(*map(_values, [*table.findall("axis"), *row.findall("axis")]))
    }


def _values(axis: Element) -> list[str]:
    return [label.get("code", "") for label in axis.findall("label")]
