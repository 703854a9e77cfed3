"""Every file among those that a user downloaded, out of its folders and archives."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from notecoder.errors import UserError

_MOST_BYTES = 2**27  # The largest published file has an eighth of that.
_DEEPEST = 4  # Archives in archives.
_ZIP, _XZ = b"PK\x03\x04", b"\xfd7zXZ\x00"
_BROKEN = (zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError, ValueError)


class Download(NamedTuple):
    name: str  # Only for messages: publishers name the same file differently.
    content: bytes  # Empty if it is too large to be a published file.

    @property
    def is_workbook(self) -> bool:
        return self.content.startswith(_ZIP)


def downloads(paths: Iterable[Path]) -> Iterator[Download]:
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            with file.open("rb") as source:
                yield from _unpacked(str(file), source.read(_MOST_BYTES), 0)


def _unpacked(name: str, content: bytes, depth: int) -> Iterator[Download]:
    try:
        if len(content) >= _MOST_BYTES or depth > _DEEPEST:
            yield Download(name, b"")
        elif content.startswith(_XZ):
            with lzma.open(io.BytesIO(content)) as source:
                yield from _unpacked(name, source.read(_MOST_BYTES), depth + 1)
        elif content.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                # One that is cut short can pass for an archive inside it.
                if all(member.header_offset for member in archive.infolist()):
                    raise zipfile.BadZipFile("it is cut short")
                if "xl/workbook.xml" in archive.namelist():
                    yield Download(name, content)
                    return
                for member in (m for m in archive.infolist() if not m.is_dir()):
                    with archive.open(member) as packed:
                        inner = packed.read(_MOST_BYTES)
                    yield from _unpacked(f"{name}/{member.filename}", inner, depth + 1)
        else:
            yield Download(name, content)
    except _BROKEN as error:
        raise UserError(f"{name} cannot be unpacked ({error}). Download it again.") from None
