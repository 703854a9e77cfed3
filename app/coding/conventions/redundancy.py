"""Codes that others make needless, in any code system."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_SURE_CAUSE = 0.8


def keep_one_for_a_mention(sheet: Worksheet, compete: Callable[[str, str], bool]) -> None:
    """`compete` is given a code, and a likelier one on the same words."""
    kept_on: defaultdict[int, list[Suggestion]] = defaultdict(list)  # By word.
    for suggestion in sheet.accepted():
        own = {word for mention in suggestion.mentions for word in mention.words}
        if suggestion.rule is None and all(
            any(compete(suggestion.code, other.code) for other in kept_on[word]) for word in own
        ):
            sheet.overrule(suggestion, "Another code accounts for the same words.")
        else:
            for word in own:
                kept_on[word].append(suggestion)


def drop_explained(
    sheet: Worksheet,
    explainable: Container[str],
    causes_by_sign: Sequence[tuple[Container[str], Container[str]]],
    can_explain: Callable[[Suggestion, Suggestion], bool] = lambda sign, cause: True,
) -> None:
    """A doubtful diagnosis does not displace a symptom that is surer than itself."""
    for sign in sheet.named(explainable):
        for signs, causes in causes_by_sign:
            for cause in sheet.accepted(causes) if sign.code in signs else []:
                if cause.score > min(sign.score, _SURE_CAUSE) and can_explain(sign, cause):
                    why = f"A routine symptom of {cause.code} is not coded beside it."
                    sheet.overrule(sign, why)
                    break
