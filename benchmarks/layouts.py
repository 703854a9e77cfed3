"""What the layout pass costs, and how often retyping a note changes its recommended codes.

python -m benchmarks.layouts
"""

import re
import textwrap
import time
from collections.abc import Callable

from notecoder.code_systems.registry import load_coder
from notecoder.coding.coder import Coder
from notecoder.documents.document import LONGEST_NOTE
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.text.layout import find_layout
from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
from notecoder.training.coding.labelled_notes import LabelledNote

LAYOUTS: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "capitals": str.upper,
    "wrapped at 72": lambda text: "\n".join(textwrap.fill(line, 72) for line in text.splitlines()),
    "no line breaks": lambda text: re.sub(r"\s*\n\s*", " ", text),
}
# Each is repeated to fill a note.
DENSE = {
    "one-letter lines": "a\n",
    "nested lists": "".join(f"{' ' * depth}- a:\n" for depth in range(12)),
    "labels in one line": "a: ",
    "headings": "FH:\n",
    "rows": "a\tb\n",
    "one row": "a|",
    "wrapped lines": "a of\n",
}


def seconds_to_lay_out(text: str) -> float:
    started = time.process_time()
    find_layout(text)
    return time.process_time() - started


def print_costs(notes: list[LabelledNote]) -> None:
    seconds = sum(seconds_to_lay_out(note.text) for note in notes)
    words = sum(len(note.text.split()) for note in notes)
    print(f"400 words: {400_000 * seconds / words:.1f} ms")
    for name, unit in DENSE.items():
        longest = unit * (LONGEST_NOTE // len(unit))
        tenth, whole = map(seconds_to_lay_out, (longest[: LONGEST_NOTE // 10], longest))
        print(f"{name}: {whole:.2f} s at the longest, {tenth:.2f} s at a tenth")


def recommended(coder: Coder, note: LabelledNote, text: str) -> set[str]:
    coded = coder.code(text, setting=note.setting)
    return {s.code for s in coded.frequent + coded.few_zero_shot if s.recommended}


def main() -> None:
    coder = load_coder(Bundle.open(DEFAULT_MODELS / "coding", "coding"), Backend())
    held_out = [note for note in DEFAULT_SYSTEM.labelled_notes(None) if note.part == "held_out"]
    print_costs(held_out)
    for kind in ("discharge", "clinic"):
        notes = [note for note in held_out if note.kind == kind]
        expected = [recommended(coder, note, note.text) for note in notes]
        for name, retype in LAYOUTS.items():
            found = [recommended(coder, note, retype(note.text)) for note in notes]
            same = sum(one == other for one, other in zip(expected, found, strict=True))
            print(f"{kind}, {name}: {same} of {len(notes)} unchanged")


if __name__ == "__main__":
    main()
