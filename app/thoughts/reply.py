"""What classifying a thought record returns."""

from typing import Annotated

from pydantic import BaseModel, Field

from notecoder.replies import ModelIdentity, open_list
from notecoder.thoughts.classifier import Caution, Classification
from notecoder.thoughts.taxonomy import CATEGORIES, ERRORS, Concern
from notecoder.thoughts.thinking_errors import Judgement

Score = Annotated[
    float, Field(ge=0, le=1, description="A calibrated chance. They needn't sum to 1.")
]

_MESSAGES = {
    Caution.NO_WORDS: "The thought holds no words, so it was not classified.",
    Caution.UNFAMILIAR_WORDS: "Some or all of the thought ({field}) is not English that the model "
    "knows. That part was not classified, and the safety screens may have missed something in it.",
    Caution.UNREADABLE_FIELD: "Some or all of {field} is not English that the model knows. The "
    "safety screens may have missed something in it.",
    Caution.HARM_REPORTED: "The record may report harm from someone else, in {field}. That is no "
    "thinking error, so its thoughts were not classified.",
    Caution.VERY_SHORT: "The thought has only a word or two, which is little to go on.",
    Caution.LONG_TEXT: "The thought is long, so it was read in passages. Each score is that of the "
    "highest passage, and may overstate.",
}


class ThoughtEvidence(BaseModel):
    """`text[start:end]` of the submitted field, counted in Unicode code points."""

    start: int
    end: int
    text: str


class ConcernEvidence(ThoughtEvidence):
    field: str = Field(description="The field of the record that holds the wording.")


class Screening(BaseModel):
    flagged: bool = Field(
        description="True prompts a person to look. False means only that no such wording was "
        "found: this is not a risk assessment."
    )
    evidence: list[ConcernEvidence]

    @classmethod
    def of(cls, found: Classification, concern: Concern) -> "Screening":
        wording = [
            ConcernEvidence(field=field, **vars(span))
            for field, spans in found.concerns.get(concern, {}).items()
            for span in spans
        ]
        return cls(flagged=bool(wording), evidence=wording)


class CategoryScore(BaseModel):
    name: Annotated[str, open_list(CATEGORIES)]
    score: Score
    description: str


class ThinkingErrorScore(BaseModel):
    name: Annotated[str, open_list(ERRORS)]
    title: str
    category: str
    score: Score
    present: bool = Field(description="The score is 0.5 or more.")
    description: str
    question: str = Field(description="Helps the patient to test the thought.")
    evidence: list[ThoughtEvidence] = Field(description="Empty unless the error is present.")


class ThoughtWarning(BaseModel):
    code: Annotated[str, open_list(Caution)]
    field: str = Field(description="The field of the record that it is about.")
    message: str


class Verdict(BaseModel):
    classified: bool = Field(
        description="False where the thought is blank or unreadable, or the record reports harm "
        "from others. Every score is then 0, and the thought must not be shown as a fair one."
    )
    distorted: bool = Field(description="`distortion_score` is 0.5 or more.")
    distortion_score: float = Field(ge=0, le=1, description="The chance of any thinking error.")
    categories: list[CategoryScore]
    thinking_errors: list[ThinkingErrorScore]


class ClassifiedThought(Verdict):
    """An aid for a therapist, and no diagnosis. Both lists are complete and sorted by score."""

    id: str | None
    alternative: Verdict | None = Field(description="For `alternative_thought`, if there is one.")
    self_harm: Screening
    harm_to_others: Screening
    harm_from_others: Screening
    warnings: list[ThoughtWarning]
    model: ModelIdentity

    @classmethod
    def of(cls, found: Classification, id: str | None, model: ModelIdentity) -> "ClassifiedThought":
        return cls(
            **dict(_verdict(found.thought)),
            id=id,
            alternative=_verdict(found.alternative) if found.alternative else None,
            self_harm=Screening.of(found, Concern.SELF_HARM),
            harm_to_others=Screening.of(found, Concern.HARM_TO_OTHERS),
            harm_from_others=Screening.of(found, Concern.HARM_FROM_OTHERS),
            warnings=[
                ThoughtWarning(code=code, field=field, message=_MESSAGES[code].format(field=field))
                for code, field in found.cautions
            ],
            model=model,
        )


def _verdict(judgement: Judgement) -> Verdict:
    return Verdict(
        classified=judgement.classified,
        distorted=judgement.distorted,
        distortion_score=judgement.distortion_score,
        categories=[
            CategoryScore(name=name, score=score, description=CATEGORIES[name])
            for name, score in judgement.categories.items()
        ],
        thinking_errors=[
            ThinkingErrorScore(
                name=name,
                **vars(ERRORS[name]),
                score=score,
                present=name in judgement.evidence,
                evidence=[ThoughtEvidence(**vars(s)) for s in judgement.evidence.get(name, [])],
            )
            for name, score in judgement.errors.items()
        ],
    )
