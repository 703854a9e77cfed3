"""The word lists of vocabulary.toml."""

import tomllib
from pathlib import Path

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

ANSWERS = frozenset(_TABLE["answers"].split())
COLUMNS = frozenset(_TABLE["columns"].split())
CONNECTIVES = frozenset(_TABLE["connectives"].split())
LIST_NAMES = frozenset(_TABLE["list_names"].split())
POINTERS = frozenset(_TABLE["pointers"].split())
REPLIES = frozenset(_TABLE["replies"].split())
OPEN_NAMES = frozenset(_TABLE["open_names"].split())
OPENERS = frozenset(_TABLE["openers"].title().split())
