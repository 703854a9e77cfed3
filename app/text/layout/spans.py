"""What the layout pass finds, as spans of characters."""

from bisect import bisect_right
from dataclasses import dataclass

from notecoder.text.escapes import ShownText

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Cell:
    start: int
    end: int
    header: Span | None  # Its column's header cell.


@dataclass(frozen=True)
class Layout:
    """`governing[i]` holds from the offset `changes[i]` up to the next."""

    changes: list[int]
    governing: list[tuple[Span, ...]]
    cells: list[Cell]  # The filled cells of tables' bodies, in text order.

    def lead_ins(self, offset: int) -> list[Span]:
        """The headings, list lead-ins and question that govern a place, outermost first."""
        passed = bisect_right(self.changes, offset)
        return list(self.governing[passed - 1]) if passed else []

    def in_original(self, shown: ShownText) -> "Layout":
        """This layout of `shown.text`, with offsets that count the escape sequences."""
        if not shown.has_escapes:
            return self
        return Layout(
            shown.starts(self.changes),
            [tuple(shown.span(*span) for span in spans) for spans in self.governing],
            [
                Cell(*shown.span(cell.start, cell.end), cell.header and shown.span(*cell.header))
                for cell in self.cells
            ],
        )
