"""What the default model learns from, and what is kept back to measure it."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from app.thoughts.wording import find_wording
from training.sources.goemotions import read_comments
from training.sources.patternreframe import read_training_thoughts
from training.thoughts.encoder import Lesson
from training.thoughts.examples import Example, read_written
from training.thoughts.screen import read_screen_examples, vary

EPOCHS = 3
# Crowd thoughts are twice as many, but longer and more staged than a patient's.
CROWD_WEIGHT = 0.5
_HELD_OUT_WRITTEN = 0.125
_HELD_OUT_CROWD = 0.05
_SCREEN_VARIANTS = 2
# The encoder, which is the slow part, reads one in so many an epoch. The SVMs read them all.
_CROWD_STRIDE = 6


@dataclass(frozen=True)
class Sources:
    written: list[Example]
    crowd: list[Example]
    reframes: list[str]  # Balanced restatements of the crowd's thoughts.
    comments: list[str]
    screen: dict[str, bool]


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


def plan_epochs(sources: Sources, epochs: int = EPOCHS) -> list[list[Lesson]]:
    """Each epoch has every written thought, some of the crowd's, and new screen variants."""
    chance = random.Random(0)
    written, crowd = ([_lesson(e) for e in rows] for rows in (sources.written, sources.crowd))
    # Without these, every long text that the encoder sees would be a distorted one.
    reframes = [_lesson(Example(text, ())) for text in sources.reframes]
    ordinary = [lesson.text for lesson in written if lesson.self_harm is False]
    planned = []
    for epoch in range(epochs):
        screen = [
            Lesson(vary(text, ordinary, chance), None, flag)
            for text, flag in sources.screen.items()
            for _ in range(_SCREEN_VARIANTS)
        ]
        planned.append(written + crowd[epoch::_CROWD_STRIDE] + reframes[epoch::epochs] + screen)
    return planned


def _lesson(example: Example) -> Lesson:
    """A thought is taken to be free of self-harm, unless it has listed wording."""
    return Lesson(example.text, example.labels, None if find_wording(example.text) else False)
