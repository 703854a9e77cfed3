"""A model bundle: a folder of files, and a manifest that vouches for them."""

import gzip
import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from app.arrays import Array
from app.errors import UserError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
DEFAULT_MODELS = Path(__file__).resolve().parents[2] / "models"

Task = Literal["coding", "thoughts"]


class BundleError(UserError):
    def __init__(self, folder: Path, cause: str) -> None:
        super().__init__(f"Cannot use the model bundle {folder}: {cause}.")


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    task: Task
    name: str
    version: str = ""
    settings: dict[str, Any] = {}
    training_data: dict[str, Any] = {}
    scores: dict[str, Any] = {}
    checksums: dict[str, str] = {}


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path, task: Task) -> "Bundle":
        manifest = _read_manifest(folder)
        if manifest.task != task:
            raise BundleError(folder, f"it holds a {manifest.task} model, not a {task} model")
        for name, checksum in manifest.checksums.items():
            if not (folder / name).is_file():
                raise BundleError(folder, f"{name} is missing")
            if _checksum(folder / name) != checksum:
                raise BundleError(folder, f"{name} is damaged (its checksum differs)")
        return cls(folder, manifest)

    def path(self, name: str) -> Path:
        if name not in self.manifest.checksums:
            raise BundleError(self.folder, f"{MANIFEST} does not list {name}")
        return self.folder / name

    def arrays(self, name: str) -> dict[str, Array]:
        with np.load(self.path(f"{name}.npz"), allow_pickle=False) as stored:
            return dict(stored)

    def table(self, name: str) -> Any:
        return json.loads(gzip.decompress(self.path(f"{name}.json.gz").read_bytes()))


@dataclass(frozen=True)
class BundleWriter:
    folder: Path
    manifest: Manifest

    def arrays(self, name: str, arrays: dict[str, Array]) -> None:
        np.savez_compressed(self.folder / f"{name}.npz", allow_pickle=False, **arrays)

    def table(self, name: str, table: Any) -> None:
        packed = gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0)
        (self.folder / f"{name}.json.gz").write_bytes(packed)

    def seal(self) -> Bundle:
        """Write the manifest for the files so far, so that they can be loaded and measured."""
        files = sorted(path for path in self.folder.iterdir() if path.name != MANIFEST)
        # The model card is prose for people: editing it must not disable the model.
        self.manifest.checksums = {f.name: _checksum(f) for f in files if f.suffix != ".md"}
        digest = hashlib.sha256(json.dumps(self.manifest.checksums).encode())
        self.manifest.version = digest.hexdigest()[:12]
        text = self.manifest.model_dump_json(indent=2) + "\n"
        (self.folder / MANIFEST).write_text(text, encoding="utf-8")
        return Bundle(self.folder, self.manifest)


def check_destination(out: Path) -> None:
    """Call before a long training run, so that it does not fail at its end."""
    if out.exists() and not (out / MANIFEST).is_file() and (out.is_file() or any(out.iterdir())):
        raise UserError(f"{out} exists and is not a model bundle. Choose a new or empty folder.")


@contextmanager
def write_bundle(out: Path, manifest: Manifest) -> Iterator[BundleWriter]:
    """An earlier bundle at `out` stays whole until the new one is complete."""
    check_destination(out)
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as staging:
        writer = BundleWriter(Path(staging) / "new", manifest)
        writer.folder.mkdir()
        yield writer
        writer.seal()
        if out.exists():
            shutil.move(out, Path(staging) / "old")
        writer.folder.rename(out)


def _read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if (version := fields["format_version"]) > FORMAT_VERSION:
            raise BundleError(folder, f"its format {version} needs a newer notecoder")
        return Manifest.model_validate(fields)
    except OSError as error:
        raise BundleError(folder, f"{MANIFEST} cannot be read ({error.strerror})") from None
    except (ValueError, KeyError, TypeError):
        raise BundleError(folder, f"{MANIFEST} is damaged") from None


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
