"""What classifying a thought record returns."""

from typing import Annotated

from pydantic import BaseModel, Field

from notecoder.replies import ModelIdentity, open_list
from notecoder.thoughts.classifier import Caution, Classification
from notecoder.thoughts.taxonomy import CATEGORIES, ERRORS

Score = Annotated[
    float, Field(ge=0, le=1, description="A calibrated chance. They needn't sum to 1.")
]

_MESSAGES = {
    Caution.NO_WORDS: "The thought holds no words, so it was not classified.",
    Caution.UNFAMILIAR_WORDS: "Most of the thought is not English that the model knows. Its scores "
    "are lowered, and the self-harm screen may have missed something.",
    Caution.VERY_SHORT: "The thought has only a word or two, which is little to go on.",
    Caution.LONG_TEXT: "The thought is long, so it was read in passages. Each score is that of the "
    "highest passage, and may overstate.",
}


class ThoughtEvidence(BaseModel):
    """`text[start:end]` of the submitted field, counted in Unicode code points."""

    start: int
    end: int
    text: str


class SelfHarmEvidence(ThoughtEvidence):
    field: str = Field(description="The field of the record that holds the wording.")


class SelfHarm(BaseModel):
    flagged: bool = Field(
        description="True prompts a person to look. False means only that no such wording was "
        "found: this is not a risk assessment."
    )
    evidence: list[SelfHarmEvidence]


class CategoryScore(BaseModel):
    name: Annotated[str, open_list(CATEGORIES)]
    score: Score
    description: str


class ThinkingErrorScore(BaseModel):
    name: Annotated[str, open_list(ERRORS)]
    title: str
    category: str
    score: Score
    present: bool = Field(
        description="In a distorted thought: the likeliest error, and any that scores 0.5 or more."
    )
    evidence: list[ThoughtEvidence] = Field(description="Empty unless the error is present.")


class ThoughtWarning(BaseModel):
    code: Annotated[str, open_list(Caution)]
    message: str


class ClassifiedThought(BaseModel):
    """An aid for a therapist, and no diagnosis. Both lists are complete and sorted by score."""

    id: str | None
    categories: list[CategoryScore]
    thinking_errors: list[ThinkingErrorScore]
    distorted: bool
    distortion_score: float = Field(ge=0, le=1, description="The chance behind `distorted`.")
    self_harm: SelfHarm
    warnings: list[ThoughtWarning]
    model: ModelIdentity

    @classmethod
    def of(cls, found: Classification, id: str | None, model: ModelIdentity) -> "ClassifiedThought":
        wording = [
            SelfHarmEvidence(field=field, **vars(span))
            for field, spans in found.self_harm.items()
            for span in spans
        ]
        return cls(
            id=id,
            categories=[
                CategoryScore(name=name, score=round(score, 4), description=CATEGORIES[name])
                for name, score in found.categories.items()
            ],
            thinking_errors=[
                ThinkingErrorScore(
                    name=name,
                    title=ERRORS[name].title,
                    category=ERRORS[name].category,
                    score=round(score, 4),
                    present=name in found.evidence,
                    evidence=[ThoughtEvidence(**vars(s)) for s in found.evidence.get(name, [])],
                )
                for name, score in found.errors.items()
            ],
            distorted=found.distorted,
            distortion_score=round(found.distortion_score, 4),
            self_harm=SelfHarm(flagged=bool(wording), evidence=wording),
            warnings=[ThoughtWarning(code=c.value, message=_MESSAGES[c]) for c in found.cautions],
            model=model,
        )
