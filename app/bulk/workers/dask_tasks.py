"""What runs on a Dask worker."""

import tempfile
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from notecoder.bulk.options import ModelChoice, Options
from notecoder.bulk.workers.coding import code_notes, load_coder
from notecoder.bulk.workers.dask_encryption import decrypt, encrypt
from notecoder.coding.coder import Coder
from notecoder.errors import UserError, cause_of
from notecoder.runtime.bundle import MANIFEST, Bundle

_loading = Lock()


@dataclass(frozen=True)
class PackedModel:
    """The client's own files, as a worker may lack them or hold others at the same paths."""

    fingerprint: str
    model: ModelChoice = field(compare=False)
    files: dict[str, bytes] = field(compare=False, repr=False)

    @classmethod
    def of(cls, model: ModelChoice) -> "PackedModel":
        bundle, rows = model.coding.bundle, [row.number for row in model.coding.extra_rows]
        names = [MANIFEST, *bundle.manifest.checksums]
        return cls(
            f"{model.identity()} {rows} {model.runtime} {model.device}",
            model,
            {name: (bundle.folder / name).read_bytes() for name in names},
        )


@lru_cache(maxsize=2)  # Two, so that two runs or two code systems do not load in turns.
def _coder(packed: PackedModel) -> Coder:
    with tempfile.TemporaryDirectory(prefix="notecoder-") as temporary:
        for name, content in packed.files.items():
            (Path(temporary) / name).write_bytes(content)
        coding = replace(packed.model.coding, bundle=Bundle.open(Path(temporary), "coding"))
        return load_coder(replace(packed.model, coding=coding))


class RunContext:
    """What a run needs for one system. Not a dataclass, which Dask would look inside and print."""

    def __init__(self, model: ModelChoice, options: Options, key: bytes) -> None:
        self.code_system = model.coding.bundle.coding.code_system
        self.model = PackedModel.of(model)
        self.options = options
        self.key = key  # Last, as Dask logs the start of a task that it cannot unpickle.


def hold_context(context: RunContext) -> RunContext:
    """A task, and not scattered data, so that the scheduler can make it again if workers die."""
    return context


def code_on_worker(contexts: list[RunContext], encrypted_task: bytes) -> bytes | str:
    """The encrypted result, or why a model cannot be loaded."""
    try:
        with _loading:
            coders = {context.code_system: _coder(context.model) for context in contexts}
    except (UserError, OSError) as error:
        return cause_of(error)
    notes, reply_key = decrypt(encrypted_task, contexts[0].key)
    return encrypt(code_notes(coders.__getitem__, contexts[0].options, notes), reply_key)
