"""What runs on a Dask worker."""

import tempfile
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from notecoder.bulk.options import ModelChoice, Options
from notecoder.bulk.workers.coding import code_notes, load_coder
from notecoder.bulk.workers.dask_encryption import decrypt, encrypt, new_key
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
    extra_codes: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, model: ModelChoice) -> "PackedModel":
        folder, names = model.bundle.folder, [MANIFEST, *model.bundle.manifest.checksums]
        return cls(
            f"{model.identity()} {model.runtime} {model.device}",
            model,
            {name: (folder / name).read_bytes() for name in names},
            model.extra_codes.read_bytes() if model.extra_codes else b"",
        )


@lru_cache(maxsize=2)  # Two, so that two runs that share a cluster do not load in turns.
def _coder(packed: PackedModel) -> Coder:
    with tempfile.TemporaryDirectory(prefix="notecoder-") as temporary:
        (folder := Path(temporary) / "bundle").mkdir()
        for name, content in packed.files.items():
            (folder / name).write_bytes(content)
        model = replace(packed.model, bundle=Bundle.open(folder, "coding"))
        if original := model.extra_codes:
            (copy := Path(temporary) / f"codes{original.suffix}").write_bytes(packed.extra_codes)
            try:
                return load_coder(replace(model, extra_codes=copy))
            except UserError as error:
                raise UserError(str(error).replace(str(copy), str(original))) from None
        return load_coder(model)


class RunContext:
    """What every task of a run needs. Not a dataclass, which Dask would look inside and print."""

    def __init__(self, model: ModelChoice, options: Options) -> None:
        self.model = PackedModel.of(model)
        self.options = options
        self.key = new_key()  # Last, as Dask logs the start of a task that it cannot unpickle.


def hold_context(context: RunContext) -> RunContext:
    """A task, and not scattered data, so that the scheduler can make it again if workers die."""
    return context


def code_on_worker(context: RunContext, encrypted_task: bytes) -> bytes | str:
    """The encrypted result, or why the model cannot be loaded."""
    try:
        with _loading:
            coder = _coder(context.model)
    except (UserError, OSError) as error:
        return cause_of(error)
    notes, reply_key = decrypt(encrypted_task, context.key)
    return encrypt(code_notes(coder, context.options, notes), reply_key)
