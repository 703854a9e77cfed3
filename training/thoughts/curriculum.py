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
from notecoder.training.thoughts.examples import Example, read_written
from notecoder.training.thoughts.screen import read_screen_examples, unflagged, vary
from notecoder.training.thoughts.sentences import labelled_sentences

EPOCHS = 3
# Crowd thoughts are twice as many, but longer and more staged than a patient's.
CROWD_WEIGHT = 0.5
_HELD_OUT_WRITTEN = 0.125
_HELD_OUT_CROWD = 0.05
_JOINED_SHARE = 0.25
# The encoder, which is the slow part, reads one in so many an epoch. The SVMs read them all.
_CROWD_STRIDE, _SCREEN_STRIDE = 6, 2


@dataclass(frozen=True)
class Sources:
    written: list[Example]
    crowd: list[Example]
    reframes: list[str]  # Balanced restatements of the crowd's thoughts.
    comments: list[str]
    screen: dict[str, bool]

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
        screen=read_screen_examples(),
    )


def hold_out(sources: Sources) -> tuple[Sources, dict[str, list[Example]]]:
    """The sources less some thoughts, and those thoughts by their origin."""
    chance = random.Random(0)
    written, crowd = (chance.sample(rows, len(rows)) for rows in (sources.written, sources.crowd))
    w, c = round(len(written) * _HELD_OUT_WRITTEN), round(len(crowd) * _HELD_OUT_CROWD)
    held_out = {"Model-written": written[:w], "PatternReframe": crowd[:c]}
    return replace(sources, written=written[w:], crowd=crowd[c:]), held_out


def beside_fair(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    """Each thought with a fair one before or after it, which must not change its labels."""
    fair = [example.text for example in examples if not example.labels]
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
    planned = []
    for epoch in range(epochs):
        written = [
            _lesson(joined if chance.random() < _JOINED_SHARE else alone)
            for alone, joined in zip(
                sources.written, beside_fair(sources.written, chance), strict=True
            )
        ]
        screen = [
            Lesson(vary(text, ordinary, chance), None, flag)
            for text, flag in list(sources.screen.items())[epoch % _SCREEN_STRIDE :: _SCREEN_STRIDE]
        ]
        some = crowd[epoch::_CROWD_STRIDE] + reframes[epoch::epochs]
        planned.append(written + sentences + some + screen)
    return planned


def _lesson(example: Example) -> Lesson:
    """A thought is taken to be free of self-harm, unless it has listed wording."""
    return Lesson(example.text, example.labels, None if find_wording(example.text) else False)
