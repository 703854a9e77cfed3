"""How often retyping a note changes its recommended codes: python -m benchmarks.layouts"""

import re
import textwrap
from collections.abc import Callable

from notecoder.code_systems.registry import load_coder
from notecoder.coding.coder import Coder
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
from notecoder.training.coding.labelled_notes import LabelledNote

LAYOUTS: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "capitals": str.upper,
    "wrapped at 72": lambda text: "\n".join(textwrap.fill(line, 72) for line in text.splitlines()),
    "no line breaks": lambda text: re.sub(r"\s*\n\s*", " ", text),
}


def recommended(coder: Coder, note: LabelledNote, text: str) -> set[str]:
    coded = coder.code(text, setting=note.setting)
    return {s.code for s in coded.frequent + coded.few_zero_shot if s.recommended}


def main() -> None:
    coder = load_coder(Bundle.open(DEFAULT_MODELS / "coding", "coding"), Backend())
    held_out = [note for note in DEFAULT_SYSTEM.labelled_notes(None) if note.part == "held_out"]
    for kind in ("discharge", "clinic"):
        notes = [note for note in held_out if note.kind == kind]
        expected = [recommended(coder, note, note.text) for note in notes]
        for name, retype in LAYOUTS.items():
            found = [recommended(coder, note, retype(note.text)) for note in notes]
            same = sum(one == other for one, other in zip(expected, found, strict=True))
            print(f"{kind}, {name}: {same} of {len(notes)} unchanged")


if __name__ == "__main__":
    main()
