"""The paper's Tables 3 and 4, and its plot of R@k."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from notecoder.training.evaluation.groups import (
    ALL_CODES,
    ALL_UNSEEN,
    DEEPEST,
    PAPER_GROUPS,
    Figures,
    Pool,
)
from notecoder.training.reports import markdown_table, save_plot

_GROUPS = (*PAPER_GROUPS, ALL_UNSEEN)


def results_tables(results: Mapping[str, Figures], pools: Mapping[str, Pool]) -> str:
    def recall(figures: Figures, group: str, k: int) -> float | None:
        return figures.recall[group][k - 1] if group in figures.recall else None

    sizes = [
        ["Codes in the pool", *(f"{len(pool.labels):,}" for pool in pools.values())],
        ["Notes with one", *(f"{pool.notes:,}" for pool in pools.values())],
    ]
    by_group = [
        [
            name,
            *(_cell(recall(figures, group, 5), recall(figures, group, 10)) for group in _GROUPS),
            _cell(figures.harmonic_recall(5), figures.harmonic_recall(10)),
        ]
        for name, figures in results.items()
    ]
    overall = [
        [name, *map(_cell, (f.precision_at_10, recall(f, ALL_CODES, 10), f.micro_f1, f.macro_f1))]
        for name, f in results.items()
    ]
    return "\n\n".join(
        [
            markdown_table(["", *pools], sizes),
            markdown_table(["R@5 / R@10", *_GROUPS, "Harmonic mean"], by_group),
            markdown_table([ALL_CODES, "P@10", "R@10", "Micro-F1", "Macro-F1"], overall),
        ]
    )


def _cell(*figures: float | None) -> str | None:
    return None if None in figures else " / ".join(f"{figure:.3f}" for figure in figures)


def draw_recall(results: Mapping[str, Figures], pools: Mapping[str, Pool], path: Path) -> None:
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    panels = figure.subplots(1, len(_GROUPS), sharey=True)
    lines = {}
    for panel, group in zip(panels, _GROUPS, strict=True):
        for colour, (name, figures) in enumerate(results.items()):
            if group in figures.recall:
                points = range(1, DEEPEST + 1), figures.recall[group]
                (lines[name],) = panel.plot(*points, color=f"C{colour}")
        panel.set(title=f"{group} ({len(pools[group].labels):,} codes)", xlabel="k", ylim=(0, 1))
    panels[0].set_ylabel("R@k")
    figure.legend(list(lines.values()), list(lines), loc="outside right center")
    save_plot(figure, path)
