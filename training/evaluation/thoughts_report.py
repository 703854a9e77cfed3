"""The results of the thought-record protocol, as a table and a learning curve."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from notecoder.training.evaluation.thoughts import GRIDS, Result
from notecoder.training.reports import markdown_table, save_plot


def results_table(results: Sequence[Result]) -> str:
    """Markdown. Each cell is the mean accuracy and its standard error."""
    rows: dict[tuple[int, float, str], list[str]] = {}
    for result in results:
        cell = f"{result.accuracy:.3f} ± {result.standard_error:.3f}"
        rows.setdefault((result.size, result.majority, result.features), []).append(cell)
    return markdown_table(
        ["Texts", "Majority", "Features", *GRIDS],
        [[size, f"{majority:.3f}", name, *cells] for (size, majority, name), cells in rows.items()],
    )


def draw_learning_curve(results: Sequence[Result], path: Path) -> None:
    figure = Figure(figsize=(12, 3.4), layout="constrained")
    panels = figure.subplots(1, len(GRIDS), sharey=True)
    majority = {result.size: result.majority for result in results}
    for panel, classifier in zip(panels, GRIDS, strict=True):
        for features in dict.fromkeys(result.features for result in results):
            line = [r for r in results if (r.classifier, r.features) == (classifier, features)]
            points = [r.size for r in line], [r.accuracy for r in line]
            panel.errorbar(*points, [r.standard_error for r in line], marker="o", label=features)
        panel.plot(list(majority), list(majority.values()), ":", color="grey", label="majority")
        panel.set(title=classifier, xscale="log", xlabel="Labelled texts (half for training)")
        panel.set_xticks(list(majority), list(map(str, majority)))
        panel.minorticks_off()
    panels[0].set_ylabel("Category accuracy")
    panels[0].legend()
    save_plot(figure, path)
