"""The comparison of Rios and Kavuluru (2018): each model alone, trained on the same notes."""

from collections.abc import Iterable
from dataclasses import replace

from notecoder.training.comparison.linear import fit_eszsl, fit_logistic
from notecoder.training.comparison.neural import Settings, fit_network
from notecoder.training.comparison.task import Task
from notecoder.training.evaluation.groups import (
    ALL_UNSEEN,
    ZERO_SHOT,
    Figures,
    Pool,
    measure_groups,
    pools_of,
    random_figures,
)
from notecoder.training.reports import report
from notecoder.training.zagcnn.checkpoint import CheckpointFolder, fingerprint_of

_SEEN_LABELS_ONLY = ("logistic", "cnn", "acnn")


def compare(
    models: Iterable[str],
    task: Task,
    settings: Settings,
    checkpoints: CheckpointFolder,
    origin: str,
) -> tuple[dict[str, Figures], dict[str, Pool]]:
    """`origin` stands for the notes and the flags."""
    test = task.test
    pools = pools_of(task.knowledge.labels, task.judged, test.right)
    results = {"Random": random_figures(test.right, pools)}
    for name in models:
        report(f"Training {name}.")
        if name == "logistic":
            scorer = fit_logistic(task)
        elif name == "eszsl":
            scorer = fit_eszsl(task, settings.word_vectors)
        else:
            checkpoint = checkpoints.checkpoint(name, fingerprint_of(origin, name))
            scorer = fit_network(name, task, settings, checkpoint)
        figures = measure_groups(scorer(test.texts), test.right, pools, task.best_threshold(scorer))
        if name in _SEEN_LABELS_ONLY:
            recall = {n: r for n, r in figures.recall.items() if n not in (ZERO_SHOT, ALL_UNSEEN)}
            figures = replace(figures, recall=recall)
        results["Logistic" if name == "logistic" else name.upper()] = figures
    return results, pools
