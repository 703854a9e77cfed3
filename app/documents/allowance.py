"""The markup and the effort that a document and all that it encloses may have between them."""

from notecoder.documents.document import TooLarge
from notecoder.runtime.interruption import stopping_point

# Elements, control words or objects. With the depth, it bounds the time that a document can take.
_MOST_MARKUP = 500_000
_MOST_SEPARATORS = 150_000
_PIECES_A_STEP = 1000
_MOST_UNPACKED_BYTES = 30_000_000
_MOST_PDF_SECONDS = 60  # By the clock, for a reader that hangs and uses no CPU.


class Allowance:
    def __init__(self) -> None:
        self._markup = self._separators = self._next_stop = self._unpacked = 0
        self._seconds = 0.0

    def spend(self, pieces: int = 1) -> None:
        self._markup += pieces
        if self._markup > _MOST_MARKUP:
            raise TooLarge(f"It has over {_MOST_MARKUP:,} pieces of markup.")
        if self._markup >= self._next_stop:
            self._next_stop = self._markup + _PIECES_A_STEP
            stopping_point()

    def spend_separators(self, separators: int) -> None:
        """HL7's have a lower limit too, as each takes longer to read."""
        self._separators += separators
        if self._separators > _MOST_SEPARATORS:
            raise TooLarge(f"It has over {_MOST_SEPARATORS:,} HL7 separators.")
        self.spend(separators)

    def spend_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > _MOST_UNPACKED_BYTES:
            raise TooLarge("Its text unpacks to over 30 MB.")

    def spend_seconds(self, seconds: float) -> None:
        self._seconds += seconds
        if self._seconds > _MOST_PDF_SECONDS:
            raise TooLarge("The PDF takes too long to read.")
        stopping_point()
