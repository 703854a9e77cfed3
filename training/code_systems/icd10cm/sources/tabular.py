"""The ICD-10-CM tabular list: its chapters, sections and codes, with their notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

_CODE = r"[A-Z][\dA][\dA-Z](?:\.[\dA-Z]{1,4})?"
_CITED = re.compile(rf"\b({_CODE})(?:\.?-+ ?({_CODE}))?")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_RANGE_IN_TITLE = re.compile(rf" *\({_CODE}(?:-{_CODE})?\)$")


@dataclass(frozen=True)
class TabularEntry:
    title: str
    parent: str | None
    inclusions: list[str]
    # Each of these four is ranges of codes, such as "A04.0-A04.4".
    excludes1: list[str]
    code_first: list[str]
    use_additional: list[str]
    code_also: list[str]


def read_tabular(root: Element) -> dict[str, TabularEntry]:
    """By code, or by range for a chapter or section. Seventh characters are not expanded."""
    return dict(pair for chapter in root.findall("chapter") for pair in _entries(chapter, None))


def _entries(node: Element, parent: str | None) -> Iterator[tuple[str, TabularEntry]]:
    title = " ".join(node.findtext("desc", "").split())
    code = node.findtext("name", "").strip()
    if node.tag != "diag":
        heads = re.findall(_CODE, node.get("id") or title)
        code = f"{heads[0]}-{heads[-1]}"
    children = [*node.findall("section"), *node.findall("diag")]
    # Some sections only announce others, and one is the whole of its chapter.
    if code != parent and (children or node.tag == "diag"):
        terms = [*_notes(node, "inclusionTerm"), *_notes(node, "includes")]
        kinds = ("excludes1", "codeFirst", "useAdditionalCode", "codeAlso")
        cited = (_cited(_notes(node, kind)) for kind in kinds)
        yield code, TabularEntry(_RANGE_IN_TITLE.sub("", title), parent, terms, *cited)
    for child in children:
        yield from _entries(child, code)


def _notes(node: Element, kind: str) -> list[str]:
    return [" ".join((note.text or "").split()) for note in node.findall(f"{kind}/note")]


def _cited(notes: list[str]) -> list[str]:
    """A citation that narrows its codes, as "with fifth character 5" does, is left out."""
    brackets = (found for note in notes for found in _BRACKETED.findall(note))
    plain = (_CITED.findall(text) for text in brackets if not re.search("[a-z]{4}", text))
    ranges = (pair for pairs in plain for pair in pairs if pair[0][0] <= (pair[1] or "~")[0])
    return list(dict.fromkeys(f"{low}-{high}" if high else low for low, high in ranges))
