"""What a note says of where a cancer began, where it has spread, and why the patient came."""

from collections.abc import Iterable

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

UNKNOWN_PRIMARY = (
    r"(?:unknown|occult) (?:primary|origin)|primary (?:\w+ ){0,2}(?:unknown|undetermined)"
)
CAME_FOR = r"(?:admitted|admission|here|presents|encounter|visit)(?: \w+)? for (?:\w+ ){0,5}"
_CANCER = r"(?:cancer|\w*carcinoma)"


def spread_pattern(sites: Iterable[str]) -> str:
    site = "|".join(sites)
    listed = rf"(?:(?:{site}|and|to|the|both|left|right|multiple|thoracic|lumbar) )*(?:{site})"
    return (
        rf"(?:metasta\w+|spread)(?: \w+){{0,4}}? (?:to|in|involving) (?P<after>{listed})"
        rf"|(?P<before>{listed}) metastas[ie]s"
    )


def sites_of_spread(sheet: Worksheet, pattern: str, about: list[Suggestion]) -> dict[str, Mention]:
    """Each list of sites, as worded. `pattern` is one that `spread_pattern` gave."""
    return {found["after"] or found["before"]: m for found, m in sheet.search(pattern, *about)}


def is_origin(sheet: Worksheet, site: str, primary: Suggestion) -> bool:
    named = rf"(?:{site}) (?:\w+ )?{_CANCER}|{_CANCER} of (?:\w+ ){{0,2}}(?:{site})"
    return sheet.find(named, primary) is not None
