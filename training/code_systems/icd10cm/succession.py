"""Which code did another's work before it began, or does it since it ended."""

import datetime
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.code_systems.icd10cm.twins import details_of
from notecoder.coding.labels.space import LabelSpace

_SAYS_NOTHING = frozenset(
    "unspecified specified without not of and the other elsewhere classified".split()
)
_IS_DEFAULT = re.compile("unspecified|without|not having")
_IS_RESIDUAL = re.compile(r"\bother\b|not elsewhere")


def _pairs(name: str) -> dict[str, str]:
    lines = (Path(__file__).with_name("data") / name).read_text(encoding="utf-8").splitlines()
    return {line.split()[0]: line.split()[1] for line in lines}


def stand_ins(labels: LabelSpace, predecessors: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """For each diagnosis that has a first or a last day. Successors come before predecessors."""
    # Both are model-written: where no published table speaks, and where the titles mislead.
    own_predecessors, own_successors = _pairs("predecessors.tsv"), _pairs("successors.tsv")
    earlier: dict[str, list[str]] = {}
    later = defaultdict(list)
    for code, (first, _) in labels.lifetimes.items():
        if first and kind_of(code) == "diagnosis":
            named = [old for old in predecessors.get(code, []) if labels.is_billable(old)]
            named = named or _under_nearest(labels, code, own_predecessors)
            # A heading that stopped being a code years before has since had other heirs.
            split = _split_from(labels, code)
            is_direct = any(labels.is_valid(old, day_before(first)) for old in split)
            earlier[code] = _closest(labels, code, split if is_direct else named or split)
            for old in {*earlier[code], *named}:
                later[old].append(code)
    found = {}
    for code, (_, last) in labels.lifetimes.items():
        heirs = []
        if last and kind_of(code) == "diagnosis":
            heirs = [new for new in later[code] if labels.lifetimes[new][0] > last]
            chosen = _chosen_heir(labels, code, own_successors)
            heirs = _closest(labels, code, heirs or chosen or _surviving_siblings(labels, code))
            heirs = list(dict.fromkeys(chosen + heirs))
        if both := heirs + earlier.get(code, []):
            found[code] = both
    return found


def day_before(day: str) -> datetime.date:
    return datetime.date.fromisoformat(day) - datetime.timedelta(days=1)


def _headings(code: str) -> list[str]:
    """Itself first, then each shorter prefix down to its category."""
    return list(dict.fromkeys(code[:end].rstrip(".") for end in range(len(code), 2, -1)))


def _under(labels: LabelSpace, prefix: str) -> list[str]:
    heading = next((h for h in _headings(prefix) if h in labels.index), None)
    leaves = labels.billable_under(labels.index[heading]) if heading else []
    return [labels.codes[leaf] for leaf in leaves if labels.codes[leaf].startswith(prefix)]


def _under_nearest(labels: LabelSpace, code: str, table: Mapping[str, str]) -> list[str]:
    prefix = next((table[heading] for heading in _headings(code) if heading in table), "")
    first = labels.lifetimes[code][0]
    older = [c for c in _under(labels, prefix) if labels.lifetimes.get(c, [""])[0] < first]
    return _closest(labels, code, older)[:1]


def _chosen_heir(labels: LabelSpace, code: str, table: Mapping[str, str]) -> list[str]:
    """A row for a heading serves the seventh characters under it, and no other code."""
    prefix = table.get(code) or table.get(code[:7], "")
    heirs = [prefix] if labels.is_billable(prefix) else _under(labels, prefix)
    last = labels.lifetimes[code][1]
    lasting = [c for c in heirs if (labels.lifetimes.get(c, ["", ""])[1] or "~") > last]
    return _closest(labels, code, lasting)[:1]


def _split_from(labels: LabelSpace, code: str) -> list[str]:
    """The billable code that became its heading. Placeholders and seventh characters stay."""
    for start in _headings(code[:7].rstrip("X") if code[7:] else code):
        for old in (start, f"{start}{'.' * (len(start) == 3)}".ljust(7, "X") + code[7:]):
            if "" < labels.lifetimes.get(old, ["", ""])[1] < labels.lifetimes[code][0]:
                return [old]
    return []


def _surviving_siblings(labels: LabelSpace, code: str) -> list[str]:
    last = labels.lifetimes[code][1]
    for above in _headings(code):
        codes = _under(labels, above)
        if found := [c for c in codes if (labels.lifetimes.get(c, ["", ""])[1] or "~") > last]:
            return _closest(labels, code, found)[:1]
    return []


def _closest(labels: LabelSpace, code: str, others: list[str]) -> list[str]:
    """First is the one that has this code's details, and adds least to its title."""
    own, details = labels.title(code).lower(), details_of(code, labels.title(code))

    def distance(other: str) -> tuple[object, ...]:
        title = labels.title(other).lower()
        differing = sum(a != b for a, b in zip(details, details_of(other, title), strict=True))
        added, lost = _words(title) - _words(own), _words(own) - _words(title)
        is_residual = bool(_IS_RESIDUAL.search(title))
        is_default = bool(_IS_DEFAULT.search(title)) and (not lost or not _IS_RESIDUAL.search(own))
        is_odd = is_residual != bool(_IS_RESIDUAL.search(own))
        return differing, len(added) - 3 * is_default + is_odd, len(lost), other

    return sorted(others, key=distance)


def _words(title: str) -> set[str]:
    return set(re.findall(r"\w+", title)) - _SAYS_NOTHING
