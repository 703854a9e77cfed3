"""What becomes of one document's statement, once the others have been heard."""

from typing import NamedTuple

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.match.candidates import Reason

# What is left of a score. They are a judgement, tried on model-written stays.
DISPLACED, DOUBTFUL, UNCONFIRMED = 0.1, 0.35, 0.55


class Verdict(NamedTuple):
    weight: float = 1.0
    why: str | None = None
    aside: Reason | None = None
    denial: Mention | None = None
    heir: str | None = None  # The code that its mentions go to.


STANDS = Verdict()
