"""The tabular list's notes, as a bundle stores them."""

from collections.abc import Mapping

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.training.code_systems.icd10cm.sources.tabular import TabularEntry

# The field of `CodeTables` for each kind of note.
_FIELDS = {
    "excludes": "excludes1",
    "code_first": "code_first",
    "use_additional": "use_additional",
    "companions_cited": "code_also",
}


def tabular_notes(tabular: Mapping[str, TabularEntry]) -> dict[str, dict[str, str]]:
    return {
        field: {
            code: cited
            for code, entry in tabular.items()
            if (cited := " ".join(filter(_is_range, getattr(entry, kind))))
        }
        for field, kind in _FIELDS.items()
    }


def _is_range(text: str) -> bool:
    """The list has a few misprints, such as ranges that run backwards."""
    try:
        CodeSet(text)
    except ValueError:
        return False
    return True
