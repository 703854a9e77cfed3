"""Public clinical text: MTSamples transcriptions and CodiEsp's case reports."""

import gzip
import json
import tarfile
from pathlib import Path


def read_mtsamples(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def read_codiesp_texts(path: Path) -> list[str]:
    with tarfile.open(path) as archive:
        return [
            file.read().decode("utf-8")
            for member in archive
            if member.name.endswith(".txt") and (file := archive.extractfile(member))
        ]
