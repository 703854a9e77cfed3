"""Writes the remarks of a C-CDA section's entries into the narrative that they refer to."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from xml.etree.ElementTree import Element

from notecoder.documents.ccda_entries import IN_ERROR, Entry, Remark
from notecoder.documents.dates import is_only_a_date
from notecoder.runtime.interruption import stopping_point

_ITEMS = ("tr", "item")
_BREAKS = ("br", "paragraph", "list", "table")
# A reference to more than this is to a passage, of which one entry's status says nothing.
_MOST_ELEMENTS, _MOST_CHARACTERS = 100, 1000


def write_remarks(text: Element, entries: Iterable[Entry]) -> None:
    """Only where all the entries that refer to an element agree."""
    narrative = _Narrative(text)
    said: defaultdict[Element, set[Remark | None]] = defaultdict(set)
    for entry in entries:
        if (target := narrative.target_of(entry)) is not None:
            said[target].add(entry.remark)
    standing = {narrative.item_of(target) for target in said if said[target] != {IN_ERROR}}
    for target, (remark, *others) in said.items():
        stopping_point()
        item = narrative.item_of(target)
        if not remark or others or not _is_one_thing(target):
            continue
        if remark is IN_ERROR:
            is_alone = item not in standing and _is_one_thing(item)
            (item if is_alone else target).set("revised", "delete")
        elif not remark.said_by.search(narrative.words_around(target)):
            _append(_name_in(target), f" ({remark.words})")


class _Narrative:
    def __init__(self, text: Element) -> None:
        self._parents: dict[Element, Element] = {}
        self._items: dict[Element, Element] = {}
        self._by_id: dict[str, Element] = {}
        self._by_name: dict[str, Element | None] = {}  # None where several have the name.
        for parent in text.iter():
            for child in parent:
                stopping_point()
                self._add(child, parent)

    def _add(self, element: Element, parent: Element) -> None:
        self._parents[element] = parent
        if (item := element if element.tag in _ITEMS else self._items.get(parent)) is not None:
            self._items[element] = item
        if name := element.get("ID"):
            # An empty anchor marks the element that it opens.
            is_anchor = not len(element) and not (element.text or "").strip()
            if not is_anchor or parent.tag in ("td", "item"):
                self._by_id[name] = parent if is_anchor else element
        if element in self._items and not len(element):
            name = (element.text or "").strip().casefold()
            self._by_name[name] = None if name in self._by_name else element

    def target_of(self, entry: Entry) -> Element | None:
        found = next((self._by_id[name] for name in entry.ids if name in self._by_id), None)
        return self._by_name.get(entry.name.casefold()) if found is None and entry.name else found

    def item_of(self, target: Element) -> Element:
        return self._items.get(target, target)

    def words_around(self, target: Element) -> str:
        around = self._items.get(target, self._parents.get(target, target))
        return _words(around if _is_one_thing(around) else target)


def _is_one_thing(element: Element) -> bool:
    within = list(islice(element.iter(), 1, _MOST_ELEMENTS + 2))
    if len(within) > _MOST_ELEMENTS or (
        element.tag not in _ITEMS and any(part.tag in _ITEMS for part in within)
    ):
        return False
    return len(_words(element)) <= _MOST_CHARACTERS


def _words(element: Element) -> str:
    return " ".join(piece.strip()[: _MOST_CHARACTERS + 1] for piece in element.itertext())


def _name_in(target: Element) -> Element:
    cells = ((cell, _words(cell)) for cell in (target if target.tag == "tr" else []))
    named = (c for c, words in cells if any(map(str.isalpha, words)) and not is_only_a_date(words))
    return next(named, target)


def _append(element: Element, words: str) -> None:
    """At the end of its first line."""
    remark = Element("content")
    remark.text = words
    has_text = bool((element.text or "").strip())
    for at, child in enumerate(element):
        if child.tag in _BREAKS and has_text:
            return element.insert(at, remark)
        if child.tag == "paragraph":
            return _append(child, words)
        has_text = has_text or bool(_words(child).strip() or (child.tail or "").strip())
    return element.append(remark)
