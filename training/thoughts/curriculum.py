"""What the default model learns from, and what is kept back to measure it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from notecoder.thoughts.wording import find_wording
from notecoder.training.sources.goemotions import read_comments
from notecoder.training.sources.patternreframe import read_training_thoughts
from notecoder.training.thoughts.encoder import Lesson
from notecoder.training.thoughts.examples import DATA, Example, read_records, read_written
from notecoder.training.thoughts.safety_examples import (
    Concerns,
    read_safety_examples,
    read_threshold_examples,
    unflagged,
    vary,
)
from notecoder.training.thoughts.sentences import labelled_sentences

EPOCHS = 3
# Crowd thoughts are twice as many, but longer and more staged than a patient's.
CROWD_WEIGHT = 0.5
# The encoder knows the other examples by heart, so these have more to teach.
UNTAUGHT_WEIGHT = 5
# Near twins stand on neighbouring lines, so written thoughts are held out in runs.
_TWINS_WITHIN, _HELD_OUT_STRIDE = 12, 10
_HELD_OUT_CROWD = 0.05
_JOINED_SHARE = 0.25
_STRAY_SITUATION_SHARE = 0.07
# The encoder, which is the slow part, reads one in so many an epoch. The SVMs read them all.
_CROWD_STRIDE, _COMMENT_STRIDE = 6, 30
_SAFETY_REST = 3  # A safety example sits out one epoch in so many.


@dataclass(frozen=True)
class Sources:
    written: list[Example]
    crowd: list[Example]
    reframes: list[str]  # Balanced restatements of the crowd's thoughts.
    comments: list[str]
    safety: dict[str, Concerns]
    # The encoder never sees these two, so they show the models above it where it goes wrong.
    untaught: list[Example]
    untaught_safety: dict[str, Concerns]
    thresholds: dict[str, Concerns]  # Never learned from: the screens' bars are set on them.

    @cached_property
    def sentences(self) -> list[Example]:
        """Taken from `crowd`, so that none comes from a thought that is held out."""
        return labelled_sentences(self.crowd)


def read_sources(open_data: Path) -> Sources:
    crowd = read_training_thoughts(open_data)
    return Sources(
        written=read_written(),
        crowd=[Example(thought.text, thought.errors, CROWD_WEIGHT) for thought in crowd],
        reframes=[reframe for thought in crowd[::10] for reframe in thought.reframes[:1]],
        comments=read_comments(open_data),
        safety=read_safety_examples("safety"),
        untaught=read_records(DATA / "thoughts" / "untaught.tsv"),
        untaught_safety=read_safety_examples("safety_untaught"),
        thresholds=read_threshold_examples(),
    )


def hold_out(sources: Sources) -> tuple[Sources, dict[str, list[Example]]]:
    """The sources less some thoughts, and those thoughts by their origin."""
    crowd = random.Random(0).sample(sources.crowd, len(sources.crowd))
    cut = round(len(crowd) * _HELD_OUT_CROWD)
    written: dict[bool, list[Example]] = {True: [], False: []}
    for row, example in enumerate(sources.written):
        written[row // _TWINS_WITHIN % _HELD_OUT_STRIDE == 0].append(example)
    held_out = {"Model-written": written[True], "PatternReframe": crowd[:cut]}
    return replace(sources, written=written[False], crowd=crowd[cut:]), held_out


def beside_fair(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    """Each thought with a fair one before or after it, which must not change its labels."""
    fair = [example.text for example in examples if not example.labels and not example.situation]
    joined = []
    for example in examples:
        first, second = chance.sample([example.text, chance.choice(fair)], 2)
        joint = chance.choice([". ", ". ", ". ", ", ", " and "])
        joined.append(replace(example, text=first.rstrip(".") + joint + second))
    return joined


def plan_epochs(sources: Sources, epochs: int = EPOCHS) -> list[list[Lesson]]:
    """Each epoch has every written thought, varied anew, and some of the other examples."""
    chance = random.Random(0)
    crowd = [_lesson(example) for example in sources.crowd]
    sentences = [_lesson(example) for example in sources.sentences]
    # Without these, every long text that the encoder sees would be a distorted one.
    reframes = [_lesson(Example(text, ())) for text in sources.reframes]
    ordinary = unflagged([example.text for example in sources.written])
    comments = [Lesson(text, None, frozenset()) for text in unflagged(sources.comments)]
    situations = [example.situation for example in sources.written if example.situation]

    def varied(alone: Example, joined: Example) -> Example:
        example = joined if chance.random() < _JOINED_SHARE else alone
        if example.situation or chance.random() >= _STRAY_SITUATION_SHARE:
            return example
        # A situation that has no bearing on a thought must not change its labels.
        return replace(example, situation=chance.choice(situations))

    planned = []
    for epoch in range(epochs):
        written = map(varied, sources.written, beside_fair(sources.written, chance))
        safety = [
            Lesson(vary(text, ordinary, chance), None, concerns)
            for row, (text, concerns) in enumerate(sources.safety.items())
            if (row + epoch) % _SAFETY_REST
        ]
        some = crowd[epoch::_CROWD_STRIDE] + reframes[epoch::epochs]
        some += comments[epoch::_COMMENT_STRIDE]
        planned.append([*map(_lesson, written), *sentences, *some, *safety])
    return planned


def _lesson(example: Example) -> Lesson:
    """A thought is taken to raise no concern, unless it has listed wording."""
    concerns: Concerns | None = None if find_wording(example.text) else frozenset()
    return Lesson(example.reading, example.labels, concerns)
