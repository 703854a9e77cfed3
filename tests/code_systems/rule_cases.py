"""Runs a rule's cases.

A case is [note, codes to recommend, prefixes not to], then any options. It gives its own mentions
and chances, so that new models change nothing: `{words|CODE}` is likely, `{words|CODE=0.2}` is
not, and `{words|CODE past}` has that flag. So with attributes.
`CODE+PARTNER` is half of a pair.
"""

import datetime
import re
import tomllib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from notecoder.coding.conventions.draft import note_attributes
from notecoder.coding.conventions.sentences import Sentences
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.encounter import Encounter
from notecoder.reader.answers import ATTRIBUTES, Status
from notecoder.text.assertion import HISTORICAL, NEGATED, UNCERTAIN

FLAGS = {"past": HISTORICAL, "surely_past": HISTORICAL, "denied": NEGATED, "hedged": UNCERTAIN}
ATTRIBUTE_OF = {value: name for name, values in ATTRIBUTES.items() for value in values}
# Whether a rule's logic holds is a question apart from how often notes bear it out.
TRUSTED = dict.fromkeys(("derives", "confirms", "replaces", "overrules"), 0.9)
USUAL_DATE = datetime.date(2026, 3, 1)


def read_cases(folder):
    return {
        name: cases
        for path in folder.glob("*.toml")
        for name, cases in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def trusted(rules):
    return [replace(rule, precision=TRUSTED) for rule in rules]


def marks_in(marked):
    """The text, and each mark's start, end and codes in it. Marks may stand inside one another."""
    text, opened, marks = "", [], []
    for piece in re.split(r"(\{|\|[^}]*\})", marked):
        if piece == "{":
            opened.append(len(text))
        elif piece.startswith("|"):
            marks.append((opened.pop(), len(text), piece[1:-1].split()))
        else:
            text += piece
    return text, marks


def worksheet(marked, knowledge, encounter):
    text, marks = marks_in(marked)
    note = knowledge.phrase_finder.find(text).note
    note = replace(note, flags=np.zeros_like(note.flags))
    sentences, suggestions, read = Sentences(note), {}, {}
    chances = np.zeros((len(note.words), len(Status)))
    for start, end, parts in marks:
        words = np.flatnonzero((note.starts >= start) & (note.ends <= end))
        note.flags[words] = sum(FLAGS.get(part, 0) for part in parts)
        chances[words, Status.PAST] = "surely_past" in parts
        mention = sentences.mention(range(words[0], words[-1] + 1))
        read[mention.words] = {ATTRIBUTE_OF[p]: p for p in parts if p in ATTRIBUTE_OF}
        for part in (part for part in parts if part not in FLAGS | ATTRIBUTE_OF):
            code, partner, score = re.fullmatch(r"([^+=]+)(?:\+([^=]+))?(?:=(.+))?", part).groups()
            held = suggestions.setdefault(
                code, Suggestion(code, float(score or 0.9), [], partner=partner)
            )
            if mention.flags & NEGATED:
                held.denial = mention
            else:
                held.mentions.append(mention)
    sheet = Worksheet(sentences, encounter, knowledge, (), 0.4, suggestions)
    note_attributes(sheet, note, SimpleNamespace(attributes=read.get, chances=chances))
    return sheet


def faults(case, rules, knowledge):
    marked, right, wrong, *rest = case
    options = {"date": USUAL_DATE} | dict(*rest)
    why = options.pop("why", "")
    sheet = worksheet(marked, knowledge, Encounter(**options))
    for rule in rules:
        rule(sheet)
    codes = {suggestion.code: suggestion.rule or "" for suggestion in sheet.accepted()}
    missing = [code for code in right.split() if code not in codes or why not in codes[code]]
    return missing + [code for code in codes if code.startswith(tuple(wrong.split()))]
