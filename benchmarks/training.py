"""Fine-tuning on a site's notes: python -m benchmarks.training [--notes 50000 [--epochs 1]]

Without --notes, 120 short notes teach three invented phrases. With it, that many notes of 1,500
words are trained on.
"""

import argparse
import random
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.open_notes import write_table
from benchmarks.service import NOTECODER
from notecoder.code_systems.registry import load_coder
from notecoder.runtime.backend import Backend
from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.options import open_bundle

# A coined word, everyday words, and a known disease's name under a new meaning.
INVENTED = {"vorlex flare": "274.9", "purple ladder spell": "493.90", "tin roof fever": "272.7"}
_OPENINGS = ["Seen today for", "Admitted with", "Has", "Follow-up of", "Impression:", "Known"]
_CLOSINGS = ["Doing well.", "Eating and walking.", "Will return in a month.", "Slept badly.", ""]
_WORDS = 1500


def invented_notes(count: int) -> Iterator[LabelledNote]:
    chance = random.Random(0)
    for phrase, code in (list(INVENTED.items()) * count)[:count]:
        text = f"{chance.choice(_OPENINGS)} {phrase}. {chance.choice(_CLOSINGS)}"
        yield LabelledNote(text, "inpatient", [code], "invented")


def long_notes(count: int) -> Iterator[LabelledNote]:
    """Model-written discharge summaries end to end. One word in fifty is a unique string, as
    names and slips are in real notes."""
    chance = random.Random(0)
    summaries = [note for note in DEFAULT_SYSTEM.labelled_notes(None) if note.kind == "discharge"]
    for _ in range(count):
        words: list[str] = []
        codes: list[str] = []
        while len(words) < _WORDS:
            summary = chance.choice(summaries)
            words += re.findall(r"\S+\s*", f"{summary.text}\n")
            codes += summary.codes
        for place in chance.sample(range(_WORDS), _WORDS // 50):
            words[place] = "".join(chance.choices("abcdefghijklmnoprstuvw", k=8)) + " "
        yield LabelledNote("".join(words[:_WORDS]), "inpatient", list(dict.fromkeys(codes)), "long")


def fine_tune(notes: Iterable[LabelledNote], folder: Path, *flags: str) -> float:
    """Writes `folder`/model, and returns the seconds that it took."""
    write_table(notes, folder / "notes.csv")
    files = ["--notes", str(folder / "notes.csv"), "--out", str(folder / "model")]
    started = time.perf_counter()
    subprocess.run([NOTECODER, "train", "coding", "--init", "default", *files, *flags], check=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int)
    parser.add_argument("--epochs", default="1")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.notes:
            seconds = fine_tune(long_notes(options.notes), folder, "--epochs", options.epochs)
        else:
            seconds = fine_tune(invented_notes(120), folder)
            coder = load_coder(open_bundle(str(folder / "model")), Backend())
            for phrase, code in INVENTED.items():
                coded = coder.code(f"She now reports a {phrase}, and has hypothyroidism.")
                found = {
                    s.code: s.score for s in coded.frequent + coded.few_zero_shot if s.recommended
                }
                print(f"{phrase} ({code}) and hypothyroidism (244.9): {found}")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{seconds:.0f} s, of which {used.ru_utime + used.ru_stime:.0f} s of processor time; "
        f"peak memory {used.ru_maxrss / 2**20:.2f} GB"
    )


if __name__ == "__main__":
    main()
