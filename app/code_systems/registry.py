"""The code systems that this release serves. Nothing else imports one."""

from pathlib import Path

from notecoder.code_systems.icd9cm.system import ICD9CM
from notecoder.code_systems.icd10cm.system import ICD10CM
from notecoder.coding.coder import Coder
from notecoder.coding.extra_codes import with_extra_codes
from notecoder.coding.knowledge import Knowledge
from notecoder.reader.reader import Reader, default_reader
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle, BundleError

CODE_SYSTEMS = {system.name: system for system in (ICD9CM, ICD10CM)}


def load_knowledge(bundle: Bundle, reader: Reader | None = None) -> Knowledge:
    if (name := bundle.coding.code_system) not in CODE_SYSTEMS:
        raise BundleError(bundle.folder, f"its code system '{name}' needs a newer notecoder")
    return Knowledge.load(bundle, CODE_SYSTEMS[name], reader or default_reader())


def load_coder(bundle: Bundle, backend: Backend, extra_codes: Path | None = None) -> Coder:
    knowledge = load_knowledge(bundle, default_reader(backend.runtime, backend.device))
    if extra_codes is not None:
        knowledge = with_extra_codes(knowledge, extra_codes)
    return Coder(bundle, knowledge, backend)
