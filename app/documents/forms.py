"""A form's boxes and drop-downs, worded as they would be printed."""

import re

EMPTY_BOX, TICKED_BOX = "☐", "☒"
_NOT_ANSWERED = "Not answered"

_BOX = re.compile(r"([☐☒☑])")
_PROMPT = re.compile(r"[^\w+]*+(?:$|(?:please |)(?:select|choose|pick)\b|click (?:here|or))", re.I)
# What stands before the first of several labels: a bullet, a question, or all but a "Yes" or "No".
_LEAD_IN = re.compile(r".*(?:[:?]|\. |\s(?=(?:yes|no|y|n)$))|- ", re.I)
# By each font's own character numbers. Word processors draw boxes and bullets with them.
_SYMBOLS = {
    "wingdings": {
        **dict.fromkeys(b"\x6d\x6f\x70\x71\x72\xa1\xa8", EMPTY_BOX),
        **dict.fromkeys(b"\x78\xa4\xfd\xfe", TICKED_BOX),
        **dict.fromkeys(b"\x6c\x6e\x76\x9f\xa7\xd8", "•"),
        **{0xE0: "→", 0xFB: "✗", 0xFC: "✓"},
    },
    "wingdings 2": {
        **dict.fromkeys(b"\x2a\x30\x35\x99\xa3", EMPTY_BOX),
        **dict.fromkeys(b"\x51\x52\x53\x54", TICKED_BOX),
        **{0x4F: "✗", 0x50: "✓", 0x97: "•"},
    },
    "webdings": {0x61: "✓", 0x63: EMPTY_BOX, 0x72: "✗"},
}
_SYMBOL_FONT = re.compile(r"wingdings(?: ?\d)?|webdings", re.I)
_PRIVATE_USE = 0xF000  # Where Unicode text keeps a symbol font's characters.


def symbol_font(name: str) -> str:
    """The one that a font's name or a style holds, or ""."""
    found = _SYMBOL_FONT.search(name)
    return found[0].lower().replace("s2", "s 2") if found else ""


def symbol(font: str, number: int) -> str:
    """What a symbol font draws, or "" if it is no box, tick or bullet."""
    return _SYMBOLS.get(font, {}).get(number - _PRIVATE_USE * (number >= _PRIVATE_USE), "")


def chosen_answer(choice: str, written_before: str) -> str:
    """With the colon that a form leaves out between a question and its drop-down."""
    answer = _NOT_ANSWERED if _PROMPT.match(choice) else choice.strip()
    follows_question = written_before.rstrip()[-1:].isalnum() and answer[0].isupper()
    return f": {answer}" if follows_question else f" {answer}"


def boxes_first(line: str) -> str:
    """Each box before its label, in each of the line's cells."""
    return "\t".join(map(_boxes_first, line.split("\t"))) if _BOX.search(line) else line


def _boxes_first(text: str) -> str:
    first, *rest = (piece.strip() for piece in _BOX.split(text.replace("☑", TICKED_BOX)))
    boxes, labels = rest[::2], rest[1::2]
    if boxes and not labels[-1]:
        lead_in = _LEAD_IN.match(first.rstrip(": ") if len(boxes) == 1 else first)
        cut = lead_in.end() if lead_in else 0
        if label := first[cut:].strip(": "):
            first, labels = first[:cut].strip(), [label, *labels[:-1]]
    pairs = (piece for pair in zip(boxes, labels, strict=True) for piece in pair)
    return " ".join(filter(None, [first, *pairs]))
