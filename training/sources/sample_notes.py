"""Public clinical text: MTSamples transcriptions and CodiEsp's case reports."""

import gzip
import json
import tarfile
from collections import defaultdict
from pathlib import Path


def read_mtsamples(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def read_codiesp_texts(path: Path) -> list[str]:
    return list(_members(path, ".txt").values())


def read_codiesp_cases(path: Path) -> list[tuple[str, list[str]]]:
    """The coded cases: each one's text, and its ICD-10-CM diagnoses, undotted."""
    texts, codes = _members(path, ".txt"), defaultdict(list)
    for line in _members(path, ".tsv")["train/trainD.tsv"].splitlines():
        case, code = line.split()
        codes[case].append(code.upper().replace(".", ""))
    return [(texts[f"train/text_files_en/{case}.txt"], found) for case, found in codes.items()]


def _members(path: Path, suffix: str) -> dict[str, str]:
    with tarfile.open(path) as archive:
        return {
            member.name: file.read().decode("utf-8")
            for member in archive
            if member.name.endswith(suffix) and (file := archive.extractfile(member))
        }
