"""The XML files within an xlsx, read one record at a time and within limits."""

import posixpath
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from lxml import etree

from notecoder.tables.rows import LONGEST_ROW
from notecoder.tables.sheets import UnreadableWorkbook

# Real workbooks unpack to about ten times their size.
_MOST_UNPACKED_TIMES = 200
_ALWAYS_UNPACKED_BYTES = 20_000_000
_LARGEST_LISTING_BYTES = 32_000_000
_MOST_ELEMENTS_IN_A_RECORD = 200_000
_DEEPEST = 100
_LONGEST_NAMESPACE = 200
_CHUNK_BYTES = 2**16


def too_large(what: str) -> UnreadableWorkbook:
    return UnreadableWorkbook(f"{what}. Save it as CSV")


class Parts:
    def __init__(self, archive: ZipFile, size: int) -> None:
        self._archive = archive
        self._entries = {e.filename.replace("\\", "/").lower(): e for e in archive.infolist()}
        self._bytes_left = max(size * _MOST_UNPACKED_TIMES, _ALWAYS_UNPACKED_BYTES)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def size(self, name: str) -> int:
        return self._entries[name.lower()].file_size

    def reserve(self, name: str) -> None:
        """Before a part is read. zipfile never unpacks more than the size that a part declares."""
        self._bytes_left -= self.size(name)
        if self._bytes_left < 0:
            raise too_large(f"it unpacks to over {_MOST_UNPACKED_TIMES} times its size")

    def listing(self, name: str, *tags: str) -> Iterator[Element]:
        """The records of a part that is kept in memory."""
        self.reserve(name)
        if self.size(name) > _LARGEST_LISTING_BYTES:
            raise too_large("it has too many sheets or styles")
        return (record for record, _ in self.records(name, *tags))

    def related(self, name: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the name of each part that this one refers to."""
        folder, file = posixpath.split(name)
        found = {}
        for link in self.listing(posixpath.join(folder, "_rels", f"{file}.rels"), "Relationship"):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))
            found[link.attrib["Id"]] = posixpath.basename(link.attrib["Type"]), target.lstrip("/")
        return found

    def records(self, name: str, *tags: str) -> Iterator[tuple[Element, float]]:
        """Each element with one of the tags, and the share of the part that has been read.

        A tag may name its parent, as in "fonts/font".
        """
        entry = self._entries[name.lower()]
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.flag_bits & 1:
            raise UnreadableWorkbook
        records = _Records(tags)
        parser = etree.XMLParser(target=records, resolve_entities=False)  # type: ignore[call-overload]
        with self._archive.open(entry) as part:
            while chunk := part.read(_CHUNK_BYTES):
                records.count(len(chunk))
                parser.feed(chunk)
                whole, records.whole = records.whole, []
                yield from ((record, part.tell() / entry.file_size) for record in whole)
        parser.close()
        yield from ((record, 1) for record in records.whole)


class _Records:
    """Builds only the wanted elements, without namespaces, which differ in strict xlsx."""

    def __init__(self, tags: Collection[str]) -> None:
        self.whole: list[Element] = []
        self._tags = tags
        self._open = [""]
        self._builder: TreeBuilder | None = None
        self._record_depth = self._elements = self._bytes = 0

    def count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > LONGEST_ROW:
            raise row_too_large()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        if not self._builder:
            self._elements = self._bytes = 0
            if tag in self._tags or f"{self._open[-1]}/{tag}" in self._tags:
                self._builder, self._record_depth = TreeBuilder(), len(self._open)
        self._open.append(tag)
        self._elements += 1
        if self._elements > _MOST_ELEMENTS_IN_A_RECORD or len(self._open) > _DEEPEST:
            raise row_too_large()
        if self._builder:
            self._builder.start(tag, {k.rpartition("}")[2]: v for k, v in attributes.items()})

    def end(self, _: str) -> None:
        tag = self._open.pop()
        if self._builder:
            element = self._builder.end(tag)
            if len(self._open) == self._record_depth:
                self.whole.append(element)
                self._builder = None

    def data(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)

    def start_ns(self, _: str, name: str) -> None:
        # lxml copies it into the name of every element and attribute.
        if len(name) > _LONGEST_NAMESPACE:
            raise UnreadableWorkbook

    def doctype(self, *_: str) -> None:
        raise UnreadableWorkbook

    def close(self) -> None:
        pass


def row_too_large() -> UnreadableWorkbook:
    return UnreadableWorkbook("a row or a cell is larger than any that a spreadsheet writes")
