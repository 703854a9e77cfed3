"""How often ZAGCNN and the matcher find the code of a phrase that neither was given.

python -m benchmarks.unseen_phrases OPEN_DATA
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.stages import network_alone, overlap_alone
from notecoder.code_systems.registry import load_coder
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
from notecoder.training.coding.lexicon import compile_lexicon


def main(open_data: Path) -> None:
    coder = load_coder(Bundle.open(DEFAULT_MODELS / "coding", "coding"), Backend())
    knowledge, wordings = coder.knowledge, DEFAULT_SYSTEM.wordings(open_data)
    labels, vocabulary = knowledge.labels, knowledge.vocabulary
    wordings = [w for w in wordings if all(word in vocabulary.terms for word in w.words)]
    taught = [wording for wording in wordings if not wording.is_held_out]
    seen = {frozenset(vocabulary.encode(wording.words).tolist()) for wording in taught}
    lexicon = compile_lexicon(taught, labels, knowledge.facts.category, vocabulary)
    coder.knowledge = replace(knowledge, lexicon=lexicon)
    rows = [
        {
            "text": " ".join(wording.words),
            "kinds": ["diagnosis", "procedure"],
            "gold": [{"codes": [labels.codes[wording.label]]}],
        }
        for wording in wordings
        if wording.is_held_out and frozenset(vocabulary.encode(wording.words).tolist()) not in seen
    ]
    found = {
        name: np.array([(o := system(row, coder)).found(o.ranked[:10]) for row in rows])
        for name, system in (("Word overlap", overlap_alone), ("ZAGCNN", network_alone))
    }
    found["Either"] = np.maximum(*found.values())
    print(f"Of {len(rows):,} phrases, the share whose code is among the ten best:")
    for name, hits in found.items():
        print(name, f"{hits.mean():.3f}", sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
