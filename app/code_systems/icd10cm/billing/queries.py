"""Details that change a recommended code, and that the note leaves open."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from notecoder.code_systems.icd10cm.body_parts import are_apart
from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.completion import choices, details, twin_with
from notecoder.code_systems.icd10cm.notation import category, kind_of
from notecoder.code_systems.icd10cm.procedures.sites import has_sides, on_sides
from notecoder.code_systems.icd10cm.procedures.titles import side_in
from notecoder.code_systems.icd10cm.qualifiers import SCALE_OF, variant, variants, wording
from notecoder.coding.claim import OpenDetail
from notecoder.coding.conventions.sides import sides_stated
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

Options = dict[str, list[str]]

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_LISTED: dict[str, dict[str, Any]] = {row["code"]: row for row in _TABLE["open"]}
_ASKED_ABOUT = CodeSet("A00-Q99 S00-T88")
_ORGANISMS = CodeSet("A40 A41.0-A41.8 B95-B97 J09-J14 J15.0-J15.8 J16 J69 U07.1")
_NO_ORGANISM = (
    r"(?:unknown|unidentified|unspecified|no) (?:\w+ )?(?:organism|pathogen)s?|cultures? negative"
    r"|(?:organism|pathogen) (?:\w+ ){0,2}(?:unknown|unidentified|not)"
)
_UNKNOWABLE = (
    r"(?:unable to|cannot be|could not be|can t be) (?:\w+ )?(?:determined?|staged?)|undetermined"
    r"|(?:unknown|unclear|uncertain|indeterminate) (?:type|stage|side|severity|acuity)"
)
_ULCERS = {"L89": ("stage", "pressure ulcer"), "L97": ("depth", "ulcer")}
_ULCER_DETAIL = re.compile(r"(?:stage \d|unstageable|limited to .*|with (?!unspecified).*)$")
_GRADED = {
    "acuity": CodeSet("I50 J96 K25-K28 K72 K81 K92 N19 M86"),
    "severity": CodeSet("F01-F03 F32 F33 F79"),
}
_BOTH = frozenset({"left", "right"})
_NO_SIDE = "needs a side"  # In the reason that a rule gives.
_REACH = 8  # In words.


class _Question(NamedTuple):
    text: str
    options: Options


def open_details(sheet: Worksheet) -> list[OpenDetail]:
    return [
        OpenDetail(found.code, question.text, found.current, _offered(found, options))
        for found in (*sheet.accepted(), *_held_back(sheet))
        if found.current and found.mentions[0].quality > 0
        for question in _questions(sheet, found)
        if len(options := _still_open(sheet, found, question.options)) > 1
    ]


def _held_back(sheet: Worksheet) -> list[Suggestion]:
    """Procedures that would be recommended, but that PCS has no code for without a side."""
    overruled = {move.code for move in sheet.moves.values() if move.effect == "overrules"}
    return [
        found
        for found in sheet.listed(overruled)
        if kind_of(found.code) == "procedure" and found.overruled and _NO_SIDE in (found.rule or "")
    ]


def _offered(found: Suggestion, options: Options) -> list[tuple[str, list[str]]]:
    # A procedure has no code without its side.
    unchanged = [found.code] if kind_of(found.code) == "diagnosis" else []
    return [*options.items(), ("Other (please specify)", []), ("Unable to determine", unchanged)]


def _still_open(sheet: Worksheet, found: Suggestion, options: Options) -> Options:
    """In the day's codes. There are none if another place in the note gives one of them."""
    answers = {code for codes in options.values() for code in codes} - {found.code}
    if sheet.accepted(answers) or sheet.find(_UNKNOWABLE, found, reach=_REACH, any_status=True):
        return {}
    labels, date = sheet.labels, sheet.encounter.date
    dated = {
        label: [form for code in codes for form in labels.valid_forms(code, date)[:1]]
        for label, codes in options.items()
    }
    if all(codes in ([], [found.code]) for codes in dated.values()):
        return {}  # That year's codes did not yet tell the answers apart.
    return {label: codes for label, codes in dated.items() if codes}


def _questions(sheet: Worksheet, found: Suggestion) -> Iterator[_Question]:
    if kind_of(found.code) == "procedure":
        yield from _side_of_procedure(sheet, found)
    elif found.code in _LISTED:
        yield from _listed(sheet, found, _LISTED[found.code])
    elif found.code in _ASKED_ABOUT:
        for ask in (_side, _ulcer, _grade, _trimester):
            yield from ask(sheet, found)


def _is_stated(sheet: Worksheet, pattern: str, found: Suggestion) -> bool:
    """Beside any mention of the condition, under whichever of its category's codes."""
    kin = sheet.named(code_set(category(found.code)))
    return sheet.find(pattern, found, *kin, reach=_REACH) is not None


def _listed(sheet: Worksheet, found: Suggestion, row: dict[str, Any]) -> Iterator[_Question]:
    # In an office there is seldom a work-up that could answer these.
    if sheet.is_outpatient and ("inpatient" in row or "organism" in row):
        return
    if "answered" in row and _is_stated(sheet, row["answered"], found):
        return
    if "organism" in row:
        named = [s for s in sheet.accepted(_ORGANISMS) if s.shares_sentence(found)]
        own = sheet.accepted(code_set(category(found.code)))
        if named or len(own) > 1 or sheet.find(_NO_ORGANISM, found, any_status=True):
            return
    question, options = row["question"], {k: v.split() for k, v in row["options"].items()}
    acuities = (m.attributes.acuity for m in found.current if m.attributes.acuity)
    if "by_acuity" in row and (acuity := max(acuities, key=len, default=None)):
        question, ending = row["by_acuity"]["question"], f", {acuity.replace('_', ' ')}"
        options = {k.removesuffix(ending): v for k, v in options.items() if k.endswith(ending)}
    yield _Question(question, options)


def _side(sheet: Worksheet, found: Suggestion) -> Iterator[_Question]:
    sides = choices(sheet, found.code, "side")
    if details(sheet, found.code).side not in ("", "unilateral") or not sides >= _BOTH:
        return
    if not sides_stated(sheet, found.mentions):
        right, left, both = (
            [twin] if (twin := twin_with(sheet, found.code, "side", [side])) else []
            for side in ("right", "left", "bilateral")
        )
        options = {"Right": right, "Left": left, "Both": both or right + left}
        yield _Question(f'Which side does "{_words(sheet, found)}" refer to?', options)


def _side_of_procedure(sheet: Worksheet, found: Suggestion) -> Iterator[_Question]:
    labels, code = sheet.labels, found.code
    # Where the table has a code with no side, as for the colon, the side is not a missing detail.
    if not has_sides(labels, code) or not side_in(labels.title(code)):
        return
    if sides_stated(sheet, found.mentions):
        return
    # The side of what was treated is the procedure's too.
    treated = (s.code for s in sheet.accepted(_ASKED_ABOUT) if not are_apart(labels, code, s.code))
    if any(details(sheet, each).side in _BOTH for each in treated):
        return
    sides = {"Right": frozenset({"right"}), "Left": frozenset({"left"}), "Both": _BOTH}
    options = {label: on_sides(labels, code, side) for label, side in sides.items()}
    if options["Right"] != options["Left"]:
        yield _Question(f'On which side was "{_words(sheet, found)}" done?', options)


def _ulcer(sheet: Worksheet, found: Suggestion) -> Iterator[_Question]:
    labels = sheet.labels
    if category(found.code) not in _ULCERS or not re.search(
        "unspecified (?:stage|severity)", labels.title(found.code)
    ):
        return
    detail, name = _ULCERS[category(found.code)]
    options = {}
    for sibling in labels.children[labels.parents[labels.index[found.code]][0]]:
        title = labels.titles[sibling]
        if "deep tissue" in title:
            options["Deep tissue damage"] = [labels.codes[sibling]]
        elif (said := _ULCER_DETAIL.search(title)) and "other specified" not in said[0]:
            options[said[0].capitalize()] = [labels.codes[sibling]]
    yield _Question(f"What is the {detail} of the {name}?", options)


def _grade(sheet: Worksheet, found: Suggestion) -> Iterator[_Question]:
    """The variants that add to its title just an acuity, or just a severity."""
    for scale in (scale for scale, codes in _GRADED.items() if found.code in codes):
        own = variant(sheet.labels, found.code).qualifiers
        options: Options = {}
        for code, qualifiers in sorted(variants(sheet.labels, found.code).items()):
            added = list(qualifiers - own)
            if qualifiers > own and [SCALE_OF.get(value) for value in added] == [scale]:
                options.setdefault(added[0], [code])
        if options and not _is_stated(sheet, "|".join(map(wording, options)), found):
            labelled = {value.replace("_", " ").capitalize(): c for value, c in options.items()}
            yield _Question(f'What is the {scale} of "{_words(sheet, found)}"?', labelled)


def _trimester(sheet: Worksheet, found: Suggestion) -> Iterator[_Question]:
    if not details(sheet, found.code).trimester:
        options = {
            trimester.capitalize(): [twin]
            for trimester in ("first", "second", "third")
            if (twin := twin_with(sheet, found.code, "trimester", [trimester]))
        }
        yield _Question(f'In which trimester is "{_words(sheet, found)}"?', options)


def _words(sheet: Worksheet, found: Suggestion) -> str:
    """The condition by its title, less what is being asked."""
    title = sheet.labels.title(found.code)
    if kind_of(found.code) == "procedure":
        title = title.partition(",")[0]
    title = re.sub(r" ?\([^)]*\)|, (?:initial|subsequent) encounter.*", "", title)
    unsaid = r"\b(?:unspecified(?: (?:side|trimester|severity))?|unilateral|right|left|bilateral)\b"
    words = " ".join(re.sub(unsaid, "", title.lower()).split())
    return re.sub(r"(?: ?,)+", ",", words).strip(", ")
