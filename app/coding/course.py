"""How a code system's conditions run in time. It dates them within a stay, and changes no rule."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

ReadCodes = Callable[[str], Container[str]]


@dataclass(frozen=True)
class Course:
    """Each system's course.toml says what its sets mean."""

    lasting: Container[str]
    passing: Container[str]
    of_hospital: Container[str]
    of_procedures: Container[str]
    companions: Container[str]
    of_admission: Container[str]
    recurring: Container[str]
    of_treatment: Container[str]
    left_by_procedures: Container[str]
    drug_use: Container[str]
    routine: Container[str]
    bedside: Container[str]
    signs: Sequence[tuple[Container[str], str]]
    working: Sequence[tuple[Container[str], Container[str]]]

    @classmethod
    def read(
        cls, table: Mapping[str, Any], code_set: ReadCodes, procedure_set: ReadCodes
    ) -> "Course":
        return cls(
            **{name: code_set(codes) for name, codes in table.items() if isinstance(codes, str)},
            **{name: procedure_set(codes) for name, codes in table["procedures"].items()},
            signs=[(code_set(codes), words) for codes, words in table["signs"].items()],
            working=[(code_set(a), code_set(b)) for a, b in table["working"].items()],
        )
