"""A family is one operation as a clinician names it. Its codes differ in what the text adds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

_SIDE = re.compile(r"\b(?:Right|Left|Bilateral) ")
_PLURAL = re.compile(r"(?:ies|ys?|es?|is|s)\b")
# Right and left are no pair here, but chambers of the heart.
_UNPAIRED = re.compile(r"02.[67BCKL]|B2")

# Body parts that an operation's name leaves open, by the codes that they are one site in.
_ONE_SITE = [
    (re.compile(codes), groups.split())
    for codes, groups in {
        "00[^N]": "07",
        "02H..3": "V6",
        "02": "0123",
        "03H..[23]": "3456789ABCY",
        "04H..[23]": "KLY",
        "03[7CU]": "HJKL",
        "05H..3": "3456789ABCDFMNPQY",
        "06H..3": "MNY",
        "09": "PQRSTUVWXY",
        "0B": "3456789B CDFGHJKLM",
        "0C": "01 WX",
        "0D[5BD].8": "12345679A BEFGHKLMNP",
        "0D1...4": "EHKLMN",
        "0DN": "8ABEFGHKLMNUVW",
        "0D": "1235 E FG",
        "0F": "012",
        "0G": "LMNPQR",
        "0H": "0123456789ABCDEFGHJKLMN",
        "0J": "01456789BCDFGHJKLMNPQR",
        "0K[^Q]": "012356789BCDFGHJKLNPQRSTVW",
        "0P": "12",
        "0R": "12 678",
        "0S": "01",
        "0X6": "LMNPQRSTVW",
        "0Y6": "PQRSTUVWXY",
        "B24": "01 456BD",
        "B2": "01 23",
    }.items()
]
# What else tells two operations apart, as positions in the code. The first that fits holds.
_TELLS_APART = [
    (re.compile(codes), positions)
    for codes, positions in {
        "0JH..[456]": (),
        "0JH|0JP|02P|0[023456BDUW]H": (5,),
        "0W9[9BG]|009U": (5,),
        "0DB6..3|0D1...4": (6,),
        "0": (),
        "10D0(?:0|7.[345])|4A02.N": (4, 5),
        "5A15": (),
        "109|10D0": (6,),
        "10H|2|302|3E1|8E0..[^Y]": (5,),
        "5A1D9": (4,),
        "[34568X]": (5, 6),
        "B.4": (6,),
        "F": (4,),
        "": (),
    }.items()
]
# Here the fourth character is only where it was done, or by what route.
_ANY_SITE = re.compile(r"2W|302|3E0[3-6]|8E0..[^Y]|[FGHX]")
_ENDOSCOPIC_APART = re.compile(r"0D[5BD].8")


def procedure_families(titles: Mapping[str, str], uses: Mapping[str, int]) -> Iterator[list[str]]:
    """Each has its stem first, which is the most used."""
    paired = _paired_parts(titles)
    families = defaultdict(list)
    for code in sorted(titles, key=lambda code: (-uses.get(code, 0), code)):
        families[_operation(code, paired)].append(code)
    yield from families.values()


def is_diagnostic(code: str) -> bool:
    return code[0] == "0" and code[2] in "9BD" and code[6] == "X"


def _operation(code: str, paired: Mapping[str, str]) -> tuple[object, ...]:
    groups = (group for codes, groups in _ONE_SITE if codes.match(code) for group in groups)
    site = next((g for g in groups if code[3] in g), paired.get(code[:2] + code[3], code[3]))
    positions = next(positions for codes, positions in _TELLS_APART if codes.match(code))
    return (
        code[:3],
        "" if _ANY_SITE.match(code) else site,
        tuple((position, code[position]) for position in positions),
        is_diagnostic(code),
        bool(_ENDOSCOPIC_APART.match(code)),
    )


def _paired_parts(titles: Mapping[str, str]) -> dict[str, str]:
    """From a body system and a part, to the first of the parts that differ from it only in side."""
    alike = defaultdict(set)
    for code, title in titles.items():
        if not _UNPAIRED.match(code):
            alike[code[:3], code[4:], _PLURAL.sub("", _SIDE.sub("", title))].add(code[3])
    paired: dict[str, str] = {}
    for (table, _, _), parts in sorted(alike.items(), key=lambda item: -len(item[1])):
        keys = [table[:2] + part for part in sorted(parts)]
        first = next((paired[key] for key in keys if key in paired), min(parts))
        for key in keys:
            paired.setdefault(key, first)
    return paired
