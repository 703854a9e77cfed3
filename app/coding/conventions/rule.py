"""A rule is a function that edits the worksheet. Its decorator says when it runs."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from importlib import import_module

from notecoder.coding.conventions.precision import ANY_RULE, Precision
from notecoder.coding.conventions.worksheet import Worksheet


class Step(IntEnum):
    """Within a step, one module's rules run as written, and must not count on another's."""

    ADMIT = auto()  # Which mentions count, and on whose record.
    SHARPEN = auto()  # Which code a mention means.
    SINGLE_OUT = auto()  # One code for one mention.
    LINK = auto()  # Codes for conditions that belong together.
    ACCOMPANY = auto()  # Codes that those call for.
    COMBINE = auto()  # One code in place of two.
    PRUNE = auto()  # Codes that others make needless.
    COMPLETE = auto()  # A stem's last characters.
    CHECK = auto()  # What no claim may hold.
    DATE = auto()  # Into the code set of the encounter's day.


@dataclass(frozen=True)
class Rule:
    name: str
    step: Step
    apply: Callable[[Worksheet], None]
    precision: Precision = field(default_factory=dict)

    def __call__(self, sheet: Worksheet) -> None:
        sheet.begin(self.name, self.precision)
        self.apply(sheet)


def rule(step: Step) -> Callable[[Callable[[Worksheet], None]], Rule]:
    return lambda apply: Rule(apply.__name__, step, apply)


def rules_in(package: str) -> list[Rule]:
    """Those of each of its modules, in the order in which they run."""
    modules = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    members = (vars(import_module(module.name)).values() for module in modules)
    rules = [member for module in members for member in module if isinstance(member, Rule)]
    return sorted(rules, key=lambda found: found.step)


def with_precisions(rules: Iterable[Rule], precisions: Mapping[str, Precision]) -> tuple[Rule, ...]:
    usual = precisions[ANY_RULE]
    return tuple(replace(r, precision={**usual, **precisions.get(r.name, {})}) for r in rules)
