"""All that the engine asks of a code system. The rest is a stored column, or the DAG."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from notecoder.coding.claim import Billing
from notecoder.coding.course import Course
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import LabelSpace

if TYPE_CHECKING:
    from notecoder.coding.conventions.rule import Rule
    from notecoder.coding.conventions.worksheet import Worksheet


@dataclass(frozen=True)
class Sequence:
    principal: str | None
    secondary: list[str]
    procedures: list[str]
    reason: str | None = None  # Why the principal diagnosis leads.
    alternatives: list[str] = field(default_factory=list)  # Secondary ones that could lead instead.


@dataclass(frozen=True)
class Notation:
    """Reads codes as people write them, once they are in capitals."""

    # The code as a bundle writes it, or None if the text is not shaped like one.
    parse: Callable[[str, Kind], str | None]
    # For a code that no bundle holds yet.
    kind_of: Callable[[str], Kind]
    # Of these codes, those that the text is the start of. None if it can start no code.
    starting_with: Callable[[str, Iterable[str]], list[str] | None]
    # The other system whose codes people give by mistake, and how to tell one.
    foreign_title: str
    is_foreign: Callable[[str], bool]


@dataclass(frozen=True)
class CodeSystem:
    name: str  # As manifests give it.
    title: str
    default_bundle: str  # Its folder among the default models.
    notation: Notation
    # A stem is the one code that is matched and ranked for all those that it can be completed to.
    stem_of: Callable[[LabelSpace, str], str]
    # A state that a procedure or a drug brings about, and that can so be merely planned.
    is_status: Callable[[str], bool]
    rules: tuple["Rule", ...]  # In order. Those of Step.COMPLETE complete the stems.
    claim_order: Callable[["Worksheet"], Sequence]
    billing: Billing
    course: Course
