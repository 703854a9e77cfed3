"""Google's GoEmotions: Reddit comments, read here without their labels."""

import gzip
from pathlib import Path

from notecoder.errors import UserError


def read_comments(open_data: Path) -> list[str]:
    path = open_data / "goemotions" / "train.tsv.gz"
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            return [line.partition("\t")[0] for line in lines]
    except (OSError, EOFError, UnicodeError):
        raise UserError(f"{path} is missing, or is not GoEmotions' train.tsv, gzipped.") from None
