"""Times a whole HTTP request beside a paper-sized PyTorch forward pass over all codes.

python -m benchmarks.speed
"""

import http.client
import json
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import urlsplit

import torch

from benchmarks.service import running_service
from notecoder.code_systems.registry import load_knowledge
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
from notecoder.training.thoughts.examples import read_written
from notecoder.training.zagcnn.model import SIZES, Zagcnn

LENGTHS = (400, 1500)
REQUESTS, PASSES = 100, 7
_DICTATED = 130  # The summaries end with so many dictated ones.


def notes_of(words: int) -> list[str]:
    """Discharge summaries, run together and cut. Several in one are dense with codes."""
    notes = DEFAULT_SYSTEM.labelled_notes(None)
    texts = [note.text for note in notes if note.kind == "discharge"][-_DICTATED:]
    joined = ("\n\n".join(texts[first : first + 10]) for first in range(REQUESTS))
    return [" ".join(text.split(" ")[:words]) for text in joined]


def thoughts() -> list[str]:
    written = read_written()
    return [example.text for example in written[:: len(written) // REQUESTS]]


def median_ms(calls: Sequence[Callable[[], object]]) -> float:
    calls[0]()
    seconds = []
    for call in calls:
        started = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def request_ms(url: str, route: str, texts: list[str]) -> float:
    connection = http.client.HTTPConnection(urlsplit(url).netloc)

    def post(text: str) -> None:
        connection.request(
            "POST", route, json.dumps({"text": text}), {"Content-Type": "application/json"}
        )
        reply = connection.getresponse()
        if reply.status != 200 or not reply.read():
            raise RuntimeError(f"{route} answered {reply.status}")

    return median_ms([partial(post, text) for text in texts])


def icd10_cost(url: str, texts: list[str]) -> float:
    """Note by note, since a shared machine's speed drifts. With an age and a sex, it is grouped."""
    icd10 = "/code-note?code_system=icd10cm&age=67&sex=female"
    return statistics.median(
        request_ms(url, icd10, [text]) / request_ms(url, "/code-note", [text])
        for text in texts[::2]
    )


@torch.inference_mode()
def paper_ms() -> tuple[float, dict[int, float]]:
    """Encoding all labels, and scoring a note against all billable ones, on every core. The weights
    are random, which costs the same as trained ones."""
    knowledge = load_knowledge(Bundle.open(DEFAULT_MODELS / "coding", "coding"))
    sizes, terms = SIZES["paper"], len(knowledge.vocabulary)
    model = Zagcnn(torch.randn(terms, sizes.word_width) * 0.1, sizes).eval()
    encode = partial(
        model.label_vectors, torch.tensor(knowledge.titles), torch.tensor(knowledge.labels.edges)
    )
    vectors = encode()[knowledge.labels.billable_labels]
    notes = {words: torch.randint(1, terms, (1, words)) for words in LENGTHS}
    scoring = {
        words: median_ms([partial(model, note, vectors)] * PASSES) for words, note in notes.items()
    }
    return median_ms([encode] * PASSES), scoring


def main() -> None:
    with running_service() as service:
        ours = {words: request_ms(service.url, "/code-note", notes_of(words)) for words in LENGTHS}
        icd10_costs = {words: icd10_cost(service.url, notes_of(words)) for words in LENGTHS}
        thought = request_ms(service.url, "/classify-thought-record", thoughts())
    encoding, scoring = paper_ms()
    print("| Words | Our request | Paper's forward pass | Ratio | Its note scorer alone | Ratio |")
    print("|---|---|---|---|---|---|")
    for words in LENGTHS:
        baselines = (encoding + scoring[words], scoring[words])
        cells = (f"{ms:.0f} ms | {ms / ours[words]:.1f} |" for ms in baselines)
        print(f"| {words:,} | {ours[words]:.1f} ms |", *cells)
    for words, cost in icd10_costs.items():
        print(f"{words:,} words in ICD-10 cost {cost:.2f} times ICD-9's.")
    print(f"A thought: {thought:.1f} ms. PyTorch used {torch.get_num_threads()} threads.")


if __name__ == "__main__":
    main()
