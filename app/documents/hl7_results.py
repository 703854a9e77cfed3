"""HL7 v2 observations and comments -> lines: prose as it is, and "question: answer"."""

import tomllib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from notecoder.documents.document import on_one_line
from notecoder.documents.hl7_segments import Segment
from notecoder.documents.media import format_shown
from notecoder.documents.sections import heading_for
from notecoder.text.sections import section_named

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_ANSWERS = {code.strip(): answer for answer, codes in _TABLE.items() for code in codes.split(",")}
_PROSE, _CODED, _NUMBERS = ("TX", "FT", ""), ("CE", "CWE", "CNE", "CF", "ID", "IS"), ("NM", "SN")
_WORDS = (*_PROSE, *_CODED, "ST")
# Of OBX-8. Its "N" is "normal", and "high" or "low" would make a diagnosis of a number.
_VERDICTS = ("NEG", "POS", "ND", "DET", "NR")
_NO_ANSWER = ("", "Not done")
_LONGEST_RESULT = 8  # In words.


def has_words(observation: Segment) -> bool:
    return observation.value(2) in _WORDS


def words_of(segment: Segment) -> str:
    if segment.name == "NTE":
        return segment.text(3)
    if segment.value(2) in _CODED:
        return "; ".join(filter(None, map(_coded_answer, segment.components(5, 9))))
    return segment.text(5) if has_words(segment) else ""


def result_lines(report: list[Segment]) -> Iterator[str]:
    read = [s for s in report if s.name == "NTE" or s.value(2) in (*_WORDS, *_NUMBERS)]
    # One name on every line is the report's, such as "CT for stroke", and is no finding.
    named_apart = len({_label(segment) for segment in read} - {""}) > 1
    for label, group in groupby(read, _label):
        run = list(group)
        results = [_result(segment) for segment in run]
        if label and _are_answers(run, results, named_apart):
            answers = map(_answer, run, results)
            yield from (f"{label}: {answer}" for answer in answers if answer not in _NO_ANSWER)
            continue
        heading = heading_for(label, [run[0].value(3)]) if label else ""
        # RTF or HTML in a text field is known by how it opens.
        is_headed = named_apart and any(results) and not format_shown(results[0])
        if is_headed and _is_in_words(heading, run[0]):
            yield from ("", f"{heading}:")
        yield from results


def _are_answers(run: list[Segment], results: list[str], named_apart: bool) -> bool:
    """Whether each needs its question beside it, and is not a line of some prose."""
    first = run[0]
    if format_shown(results[0]):
        return False
    if first.value(2) in (*_CODED, *_NUMBERS):
        return True
    if len(run) > 1:
        return False
    is_short = len(results[0].split(maxsplit=_LONGEST_RESULT)) <= _LONGEST_RESULT
    if first.value(2) == "ST":
        return is_short or (named_apart and "\n" not in results[0])
    is_verdict = _is_verdict(results[0])
    return is_verdict or (is_short and named_apart and _is_in_words(_label(first), first))


def _is_verdict(result: str) -> bool:
    return result.lower() in _ANSWERS or result.capitalize() in _TABLE


def _is_in_words(label: str, observation: Segment) -> bool:
    """A bare identifier, such as "PN" for a progress note, could be read as a diagnosis."""
    return bool(label and (observation.value(3, 2) or section_named(label)))


def _label(segment: Segment) -> str:
    label = (segment.value(3, 2) or segment.value(3)) if segment.name == "OBX" else ""
    return on_one_line(label).rstrip(":? ")


def _result(segment: Segment) -> str:
    if segment.name == "NTE":
        return words_of(segment)
    is_number = segment.value(2) in _NUMBERS
    value = "".join(next(segment.components(5, 4))) if is_number else words_of(segment)
    # The units, or the rest of a line whose "|" was not escaped.
    return f"{value} {segment.value(6)}".rstrip() if value or not is_number else ""


def _answer(observation: Segment, result: str) -> str:
    result = result.strip()
    answer, verdict = _ANSWERS.get(result.lower(), result), _verdict(observation)
    if not verdict or _is_verdict(result):
        return answer
    return f"{verdict}; {answer}" if answer else verdict


def _verdict(observation: Segment) -> str:
    flag = observation.value(8).upper()
    return _ANSWERS[flag.lower()] if flag in _VERDICTS else ""


def _coded_answer(components: list[str]) -> str:
    code, text, _, _, other_text, _, _, _, original = [*components, *[""] * 9][:9]
    answer = (text or other_text or original or code).strip()
    return _ANSWERS.get(answer.lower(), answer).strip('"')
