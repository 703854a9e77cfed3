"""The ICD-9-CM tabular lists: each code's title, inclusion terms and notes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from notecoder.training.code_systems.icd9cm.sources.rtf import CODE, read_lines

_CODE_LINE = re.compile(rf"({CODE})\t(.+)")
_BLOCK_HEADING = re.compile(r"[^a-z]+\(\S+-\S+\)")
_RANGE = re.compile(rf"{CODE}(?:-{CODE})?")
_CITATION = re.compile(rf"\(({CODE}[^()]*)\)")
_INSTRUCTION = re.compile(r"(excludes|use additional|code first|code also|note)\b", re.IGNORECASE)


@dataclass
class TabularEntry:
    title: str
    inclusions: list[str] = field(default_factory=list)
    excludes: list[str] = field(default_factory=list)  # Codes and ranges, as are the next two.
    code_first: list[str] = field(default_factory=list)
    use_additional: list[str] = field(default_factory=list)


def read_tabular(archive: Path) -> dict[str, TabularEntry]:
    entries: dict[str, TabularEntry] = {}
    entry, instruction, lead_in, lead_in_twips = None, "", "", 0
    for line in read_lines(archive):
        if code_line := _CODE_LINE.fullmatch(line.text):
            entry = entries[code_line[1]] = TabularEntry(code_line[2].strip())
            instruction = lead_in = ""
            continue
        if _BLOCK_HEADING.fullmatch(line.text) or "fifth-digit" in line.text.lower():
            entry = None  # What follows is about many codes.
        if entry is None:
            continue
        # Indents don't show where an instruction ends, so it is taken to run to the next one.
        if opening := _INSTRUCTION.match(line.text):
            instruction = opening[1].lower()
        if instruction:
            cited = [code for c in _CITATION.findall(line.text) for code in _RANGE.findall(c)]
            _list_for(entry, instruction).extend(cited)
            continue
        text = line.text.removeprefix("Includes:").strip()
        if line.twips <= lead_in_twips:
            lead_in = ""
        if text.endswith(":"):
            lead_in, lead_in_twips = f"{lead_in} {text[:-1]}", line.twips
        elif not re.search(r"\d{3}|^\[|^That |\.$", text) and (lead_in or text[:1].isupper()):
            entry.inclusions.append(f"{lead_in} {text}".strip())
    return entries


def _list_for(entry: TabularEntry, instruction: str) -> list[str]:
    lists = {"excludes": entry.excludes, "code first": entry.code_first, "note": []}
    return lists.get(instruction, entry.use_additional)
