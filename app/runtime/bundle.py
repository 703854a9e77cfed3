"""A model bundle: a folder of files, and a manifest that vouches for them."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from notecoder import models
from notecoder.arrays import Array
from notecoder.errors import UserError
from notecoder.runtime.bundle_format_1 import as_format_2

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
CARD = "MODEL_CARD.md"
DEFAULT_MODELS = Path(models.__file__).parent

Task = Literal["coding", "reader", "thoughts"]


class BundleError(UserError):
    def __init__(self, folder: Path, cause: str) -> None:
        super().__init__(f"Cannot use the model bundle {folder}: {cause}.")


class RankerInputs(BaseModel):
    """The names of what a ranker was fitted to, in the order of its weights."""

    candidate: list[str] = Field(min_length=1)
    track_record: list[str] = Field(min_length=1)
    rivalry: list[str] = Field(min_length=1)  # Only the second pass sees these.


class CodingSpec(BaseModel):
    code_system: str
    edition: str
    threshold: float = Field(gt=0, le=1)  # A code with this score or more is recommended.
    ranker_inputs: RankerInputs


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    task: Task
    name: str
    version: str = ""
    coding: CodingSpec | None = None
    settings: dict[str, Any] = {}
    training_data: dict[str, Any] = {}
    scores: dict[str, Any] = {}
    checksums: dict[str, str] = {}
    # Apart from the rest: the card is prose for people, and editing it must not disable the model.
    card_checksum: str | None = None


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path, task: Task) -> "Bundle":
        manifest = read_manifest(folder)
        if manifest.task != task:
            raise BundleError(folder, f"it holds a {manifest.task} model, not a {task} model")
        for name, checksum in manifest.checksums.items():
            if not (folder / name).is_file():
                raise BundleError(folder, f"{name} is missing")
            if checksum_of(folder / name) != checksum:
                raise BundleError(folder, f"{name} is damaged (its checksum differs)")
        return cls(folder, manifest)

    @property
    def coding(self) -> CodingSpec:
        if self.manifest.coding is None:
            raise BundleError(self.folder, f"{MANIFEST} names no code system")
        return self.manifest.coding

    def path(self, name: str) -> Path:
        if name not in self.manifest.checksums:
            raise BundleError(self.folder, f"{MANIFEST} does not list {name}")
        return self.folder / name

    def arrays(self, name: str) -> dict[str, Array]:
        with np.load(self.path(f"{name}.npz"), allow_pickle=False) as stored:
            return dict(stored)

    def table(self, name: str) -> Any:
        return json.loads(gzip.decompress(self.path(f"{name}.json.gz").read_bytes()))


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if (version := fields["format_version"]) > FORMAT_VERSION:
            raise BundleError(folder, f"its format {version} needs a newer notecoder")
        return Manifest.model_validate(as_format_2(fields) if version == 1 else fields)
    except OSError as error:
        raise BundleError(folder, f"{MANIFEST} cannot be read ({error.strerror})") from None
    except (ValueError, KeyError, TypeError):
        raise BundleError(folder, f"{MANIFEST} is damaged") from None


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
