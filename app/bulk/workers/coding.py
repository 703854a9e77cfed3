"""What a worker does, whether it is this process, a child of it or a part of a cluster."""

from collections.abc import Callable
from functools import cache, partial

from notecoder.bulk.note import Note
from notecoder.bulk.options import ModelChoice, Models, Options
from notecoder.bulk.output_rows import OutputRows, coded_rows, error_row, stay_rows
from notecoder.bulk.stays import as_stay
from notecoder.claims.stay.coding import code_stay
from notecoder.coders import loading_until_exit
from notecoder.coding.claim import HOME
from notecoder.coding.coder import Coder
from notecoder.coding.document import code_document
from notecoder.coding.reply import CodedNote
from notecoder.documents.document import Document
from notecoder.documents.formats import SUFFIXES
from notecoder.runtime.backend import Backend, choose_device

CoderFor = Callable[[str], Coder]


def load_coder(model: ModelChoice, worker: int = 0) -> Coder:
    device = choose_device(model.device, model.runtime, model.coding.bundle, worker)
    return model.coding.load(Backend(model.runtime, device))


def load_until_exit(model: ModelChoice, worker: int = 0) -> Coder:
    """In a process that ends with the run."""
    with loading_until_exit():
        return load_coder(model, worker)


def loaded_on_demand(models: Models, first: str, worker: int = 0) -> CoderFor:
    coder_for = cache(lambda code_system: load_until_exit(models[code_system], worker))
    coder_for(first)
    return coder_for


def code_notes(coder_for: CoderFor, options: Options, notes: list[Note]) -> OutputRows:
    """Raises only if a model cannot be loaded: a note that cannot be coded gives an error row."""
    return sum((_code(coder_for, options, note.loaded()) for note in notes), OutputRows())


def _code(coder_for: CoderFor, options: Options, note: Note) -> OutputRows:
    if note.parts:
        return _code_stay(coder_for(note.code_system), options, note)
    if not isinstance(document := note.content, Document):
        return error_row(note, options)
    coder = coder_for(note.code_system)
    try:
        coded: CodedNote = code_document(
            coder,
            document,
            id=note.id,
            top_k=note.top_k or options.top_k,
            setting=note.setting or options.setting,
            date=note.date or options.date,
            today=options.today,
            discharge_status=note.discharge_status or HOME,
        )
        if not options.evidence:
            coded = coded.without_evidence()
        # Where the text was taken out of markup, the offsets mean nothing without it.
        extracted = note.suffix in SUFFIXES - {".txt"} or "format_mismatch" in document.caveats
        return coded_rows(coded, options, with_text=extracted or document.is_laid_out)
    except Exception as error:
        return error_row(note.failed(error), options)


def _code_stay(coder: Coder, options: Options, note: Note) -> OutputRows:
    try:
        stay, top_k = as_stay(note, options), note.top_k or options.top_k
        coded = code_stay(coder, stay, id=note.id, top_k=top_k, today=options.today)
        return stay_rows(coded, note.parts, options)
    except Exception as error:
        return error_row(note.failed(error), options)


class ThisProcess:
    def __init__(self, models: Models, options: Options, first: str) -> None:
        self._code = partial(code_notes, loaded_on_demand(models, first), options)

    def count(self) -> int:
        return 1

    def submit(self, notes: list[Note]) -> Callable[[], OutputRows]:
        return partial(self._code, notes)
