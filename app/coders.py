"""The code systems that a service or a run offers: the bundle of each, and its coder."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from notecoder.code_systems.registry import CODE_SYSTEMS, load_knowledge
from notecoder.coding.coder import Coder
from notecoder.coding.extra_codes import read_extra_codes, with_extra_codes
from notecoder.errors import UserError
from notecoder.reader.reader import default_reader
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle, BundleError
from notecoder.settings import DEFAULT_CODE_SYSTEM, Settings
from notecoder.tables.reading import Row, TableError
from notecoder.tables.rows import fold


@dataclass(frozen=True)
class CodingModel:
    """All that one system's coder is made from."""

    bundle: Bundle
    extra_codes: Path | None = None
    extra_rows: Sequence[Row] = ()  # Those of its rows that are this system's.
    is_given: bool = False  # By --coding-model.

    def load(self, backend: Backend) -> Coder:
        knowledge = load_knowledge(self.bundle, default_reader(backend.runtime, backend.device))
        if self.extra_codes and self.extra_rows:
            knowledge = with_extra_codes(knowledge, self.extra_codes, self.extra_rows)
        return Coder(self.bundle, knowledge, backend)


@contextmanager
def loading_until_exit() -> Iterator[None]:
    """Or the collector would walk the models' tables as they grow, and later in some request."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def default_bundle(code_system: str) -> Path:
    if code_system not in CODE_SYSTEMS:
        raise UserError(f"The code system must be {' or '.join(CODE_SYSTEMS)}.")
    return DEFAULT_MODELS / CODE_SYSTEMS[code_system].default_bundle


def code_system_named(written: str) -> str | None:
    """As a table may write it: `icd10cm`, `ICD-10-CM`, `ICD-10-PCS`, `ICD10` or `10`."""
    edition = fold(written.removesuffix(".0")).removeprefix("icd")
    name = f"icd{edition.removesuffix('pcs').removesuffix('cm')}cm"
    return name if name in CODE_SYSTEMS else None


def choose_models(settings: Settings) -> dict[str, CodingModel]:
    """By code system, with the default one first."""
    default, only = settings.default_code_system, settings.only_code_system
    given: dict[str, Bundle] = {}
    for folder in settings.coding_model:
        bundle = Bundle.open(folder, "coding")
        if (name := bundle.coding.code_system) not in CODE_SYSTEMS:
            raise BundleError(folder, f"its code system '{name}' needs a newer notecoder")
        if only not in (None, name):
            raise BundleError(folder, f"it is for {name}, and --only-code-system is {only}")
        if given.setdefault(name, bundle) != bundle:
            raise UserError(f"--coding-model names two bundles for {name}. Give one.")
    # An installation may leave out a bundle that it has no use for.
    others = [name for name in CODE_SYSTEMS if name in given or default_bundle(name).exists()]
    bundles = {
        name: given.get(name) or Bundle.open(default_bundle(name), "coding")
        for name in dict.fromkeys([default, *(() if only else others)])
    }
    path = settings.extra_codes
    rows = _extra_rows(path, bundles) if path else {}
    return {
        name: CodingModel(bundle, path, rows.get(name, ()), name in given)
        for name, bundle in bundles.items()
    }


def _extra_rows(path: Path, bundles: Mapping[str, Bundle]) -> dict[str, list[Row]]:
    """By code system: the one that a row names, or else the one that holds its parent."""
    default = next(iter(bundles))

    @cache
    def codes_of(name: str) -> frozenset[str]:
        return frozenset(bundles[name].table("labels")["codes"])

    def system_of(row: Row) -> str:
        if written := row.text("code_system").strip():
            if name := code_system_named(written):
                return name
            cause = f"the code_system must be {' or '.join(CODE_SYSTEMS)}, or empty"
            raise TableError(path, cause, row.number)
        code, parent = (row.text(column).strip().upper() for column in ("code", "parent"))
        # Tables from before there was a choice name no system, and many V codes are in both.
        is_as_before = default == DEFAULT_CODE_SYSTEM and parent in codes_of(default)
        if is_as_before and not CODE_SYSTEMS[default].notation.is_foreign(code):
            return default
        holders = [name for name in bundles if parent in codes_of(name)]
        if len(holders) > 1:
            titles = " and ".join(CODE_SYSTEMS[name].title for name in holders)
            cause = f"the parent '{parent}' is in both {titles}. Say which, in a code_system column"
            raise TableError(path, cause, row.number)
        if not holders and isinstance(row.cells["parent"], str):
            titles = " code or heading, nor an ".join(CODE_SYSTEMS[name].title for name in bundles)
            cause = f"the parent '{parent}' is not an {titles} code or heading"
            raise TableError(path, f"{cause}. Write its dot and zeros", row.number)
        return holders[0] if holders else default

    rows: dict[str, list[Row]] = {}
    for row in read_extra_codes(path):
        rows.setdefault(system_of(row), []).append(row)
    return rows
