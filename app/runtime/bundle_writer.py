"""Writes a bundle. Of what its folder already holds, only an earlier bundle is replaced."""

import gzip
import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from notecoder.arrays import Array
from notecoder.errors import UserError
from notecoder.runtime.bundle import (
    CARD,
    MANIFEST,
    Bundle,
    BundleError,
    Manifest,
    checksum_of,
    read_manifest,
)


@dataclass(frozen=True)
class BundleWriter:
    folder: Path
    manifest: Manifest

    def arrays(self, name: str, arrays: dict[str, Array]) -> None:
        np.savez_compressed(self.folder / f"{name}.npz", allow_pickle=False, **arrays)

    def table(self, name: str, table: Any) -> None:
        packed = gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0)
        (self.folder / f"{name}.json.gz").write_bytes(packed)

    def card(self, text: str) -> None:
        (self.folder / CARD).write_text(text, encoding="utf-8")

    def seal(self) -> Bundle:
        """Write the manifest for the files so far, so that they can be loaded and measured."""
        files = sorted(path for path in self.folder.iterdir() if path.name != MANIFEST)
        checksums = {path.name: checksum_of(path) for path in files}
        self.manifest.card_checksum = checksums.pop(CARD, None)
        self.manifest.checksums = checksums
        self.manifest.version = _version_of(checksums)
        text = self.manifest.model_dump_json(indent=2) + "\n"
        (self.folder / MANIFEST).write_text(text, encoding="utf-8")
        return Bundle(self.folder, self.manifest)


def check_destination(out: Path) -> Manifest | None:
    """The earlier bundle there, if any. Call before a long run, or it may fail at its end."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return None
    try:
        earlier = read_manifest(out)
    except BundleError:
        earlier = None
    # Other programs write a manifest.json too, but none with our version in it.
    if earlier is None or earlier.version != _version_of(earlier.checksums):
        raise UserError(f"{out} exists and is not a model bundle. Choose a new or empty folder.")
    for path in out.iterdir():
        if path.name in earlier.checksums and not _matches(path, earlier.checksums[path.name]):
            raise UserError(
                f"{path} has changed since it was written. Move it, or choose a new folder."
            )
    return earlier


@contextmanager
def write_bundle(out: Path, manifest: Manifest, *, public: bool = False) -> Iterator[BundleWriter]:
    """An earlier bundle at `out` stays whole until the new one is complete.

    Only its owner can read a bundle, unless it is `public`: built from no patient's text.
    """
    check_destination(out)
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as staging:
        writer = BundleWriter(Path(staging) / "new", manifest)
        writer.folder.mkdir(0o777 if public else 0o700)
        yield writer
        writer.seal()
        if not public:
            for path in writer.folder.iterdir():
                path.chmod(0o600)
        try:
            _install(writer.folder, out)
        except UserError as obstacle:
            # Hours of training must not be lost to a file that turned up meanwhile.
            kept = writer.folder.replace(tempfile.mkdtemp(dir=out.parent, prefix=f"{out.name}-"))
            raise UserError(f"{obstacle} The new bundle is in {kept}.") from None


def _install(new: Path, out: Path) -> None:
    if not out.exists():
        new.rename(out)
        return
    earlier = check_destination(out)
    # By listing the folder, since a name in a manifest could point outside it.
    present = {path.name for path in out.iterdir()}
    own = present & {*earlier.checksums, MANIFEST, CARD} if earlier else set()
    incoming = {path.name for path in new.iterdir()}
    if in_the_way := incoming & present - own:
        raise UserError(f"{out / min(in_the_way)} is not part of the earlier bundle.")
    if earlier and CARD in own and not _matches(out / CARD, earlier.card_checksum):
        kept = out / f"MODEL_CARD.{checksum_of(out / CARD)[:12]}.md"
        (out / CARD).rename(kept)  # Someone may have written in it.
        own.remove(CARD)
    for name in own - {MANIFEST}:
        (out / name).unlink()
    # The manifest first: a folder left half filled is then still known as ours.
    for name in sorted(incoming, key=lambda name: name != MANIFEST):
        shutil.move(new / name, out / name)


def _matches(path: Path, checksum: str | None) -> bool:
    return path.is_file() and checksum_of(path) == checksum


def _version_of(checksums: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps(checksums).encode()).hexdigest()[:12]
