"""Chooses the body part: the site, where a family has several, and then the side."""

import re
from collections.abc import Iterable
from functools import lru_cache

from notecoder.code_systems.icd10cm.procedures.codes import Axis, Procedures, twin_with
from notecoder.code_systems.icd10cm.procedures.tables import read_table
from notecoder.code_systems.icd10cm.procedures.titles import body_part, side_in
from notecoder.code_systems.icd10cm.procedures.wording import beside
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.labels.space import LabelSpace

_SAID_AS: dict[str, str] = read_table("sites")
_TISSUE = re.compile(r" (?:skin|subcutaneous tissue and fascia|muscle|vein|artery)$")
_SINGULAR = {"ovaries": "ovary", "testes": "testis", "bodies": "body"}
_PLURAL = re.compile(r"ovaries|testes|bodies|(?<=tube|lung|eter|dney|land|icle|cord)s\b")
# One sentence lists several sites of these, and each has its own code.
_LISTED = Procedures("0D[5BD].8 0[XY]6 09")
# These are done beside another operation, whose site is not theirs.
_SECONDARY = Procedures("0D[1N]")
_REACH, _LIST_REACH, _ADJACENT = 8, 14, 1  # In words.


def at_sites(sheet: Worksheet, code: str, mentions: Iterable[Mention]) -> list[str]:
    """A code for each site that is named beside a mention. It may be that none is."""
    if code[0] != "0" or len(parts := _parts(sheet.labels, code)) < 2:
        return []
    sites = [site for site in parts if _SAID_AS.get(site, site)]
    pattern = "|".join(f"({_SAID_AS.get(site, site)})" for site in sites)
    before = _ADJACENT if code in _SECONDARY else _REACH
    after = _LIST_REACH if code in _LISTED else _REACH // 2 if code in _SECONDARY else _REACH
    named: dict[str, None] = {}
    for mention in mentions if sites else ():
        found = beside(sheet, pattern, mention, before, after)
        near = sorted((off, sites[(match.lastindex or 1) - 1]) for off, (match, _) in found)
        named |= dict.fromkeys(site for _, site in (near if code in _LISTED else near[:1]))
    own_side = side_in(sheet.labels.title(code))
    values = (parts[s].get(own_side) or parts[s].get("") or min(parts[s].values()) for s in named)
    return [twin_with(sheet.labels, code, Axis.PART, value) for value in values]


def on_sides(labels: LabelSpace, code: str, sides: frozenset[str]) -> list[str]:
    """Both sides take the bilateral code, or one code each where the table has none."""
    parts = _parts(labels, code)[_site(labels.title(code))]
    wanted = ["bilateral"] if len(sides) > 1 and "bilateral" in parts else sorted(sides)
    return [twin_with(labels, code, Axis.PART, parts[s]) for s in wanted if s in parts] or [code]


def has_sides(labels: LabelSpace, code: str) -> bool:
    return code[0] in "0B" and "left" in _parts(labels, code)[_site(labels.title(code))]


def _parts(labels: LabelSpace, code: str) -> dict[str, dict[str, str]]:
    """The family's values for the body part, by site and then by side."""
    parts: dict[str, dict[str, str]] = {}
    twins = {twin[Axis.PART]: twin for twin in labels.twins(code)} | {code[Axis.PART]: code}
    for value, twin in twins.items():
        title = labels.title(twin)
        parts.setdefault(_site(title), {})[side_in(title)] = value
    return parts


@lru_cache(maxsize=8192)
def _site(title: str) -> str:
    site = "pylorus" if "Stomach, Pylorus" in title else _TISSUE.sub("", body_part(title))
    return _PLURAL.sub(lambda found: _SINGULAR.get(found[0], ""), site)
