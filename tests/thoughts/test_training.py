import csv
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from notecoder.errors import UserError
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import ThoughtClassifier
from notecoder.thoughts.taxonomy import OUTPUTS
from notecoder.training.thoughts import commands
from notecoder.training.thoughts.examples import Example, with_likeliest_errors
from notecoder.training.thoughts.measures import measure
from notecoder.training.thoughts.records import train_on_records
from notecoder.training.thoughts.svm import Calibration, calibrate


def run(command, *arguments):
    cli = typer.Typer()
    cli.command()(command)
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def write_records(path, examples):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [[example.text, ";".join(example.labels) or "none"] for example in examples]
        csv.writer(file).writerows([["text", "labels"], *rows])
    return path


def test_a_model_built_from_open_data_learns_and_exports_faithfully(tiny_bundle):
    scores = tiny_bundle.manifest.scores
    assert scores["measured"]["Model-written"]["error_accuracy"] > 0.35  # Chance is about 0.14.
    assert scores["largest_export_difference"].keys() == set(Runtime)
    assert max(scores["largest_export_difference"].values()) < 1e-3
    assert "sparse_codes" in scores["parts"]
    assert "error accuracy" in (tiny_bundle.folder / "MODEL_CARD.md").read_text()


def test_a_bundle_holds_no_path_of_the_machine_that_built_it(tiny_bundle, tiny_encoder):
    contents = [path.read_bytes() for path in tiny_bundle.folder.iterdir()]
    with zipfile.ZipFile(tiny_bundle.path("scorer.pt")) as archive:
        contents += map(archive.read, archive.namelist())
    for path in (b"site-packages", bytes(DEFAULT_MODELS.parent / "training"), bytes(tiny_encoder)):
        assert not any(path in content for content in contents)


def test_a_clinics_own_usage_is_learned_and_rare_labels_are_warned_of(
    tmp_path, tiny_bundle, written, monkeypatch
):
    monkeypatch.setattr("notecoder.training.thoughts.poisson.STEPS", 3)  # Each is slow to export.
    monkeypatch.setattr("notecoder.training.thoughts.examples.read_written", lambda: written[:500])
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
    records = [
        Example(f"{phrase} on {day} {time}", labels)
        for phrase, labels in [("The fog is in", ("tunnel_vision",)), ("Red alert", ("labeling",))]
        for day in days
        for time in ("morning", "night")
    ]
    path, out = write_records(tmp_path / "records.csv", records), tmp_path / "out"
    result = run(commands.train, "--records", path, "--init", tiny_bundle.folder, "--out", out)
    assert "Warning: 'magnification' has 0 example(s)" in result.stderr
    assert "'labeling'" not in result.stderr
    assert "5-fold cross-validation" in result.stdout
    bundle = Bundle.open(out, "thoughts")
    this, starting = bundle.manifest.scores["measured"].values()
    assert this["category_accuracy"] == 1 > starting["category_accuracy"]
    found = ThoughtClassifier(bundle, Runtime.ONNX).classify("The fog is in today").thought
    assert next(iter(found.errors)) == "mental_filtering"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either --records or --open-data"),
        (["--records", "a.csv", "--open-data", "b"], "either --records or --open-data"),
        (["--open-data", "b", "--init", "c"], "--init goes with --records"),
    ],
)
def test_conflicting_options_are_refused(tmp_path, arguments, cause):
    with pytest.raises(UserError, match=cause):
        run(commands.train, "--out", tmp_path, *arguments)


def test_a_format_1_bundle_can_be_trained_on(tmp_path, written, monkeypatch):
    monkeypatch.setattr("notecoder.training.thoughts.poisson.STEPS", 3)  # Each is slow to export.
    start = Bundle.open(Path(__file__).parents[1] / "stored" / "thoughts-v1", "thoughts")
    # A space after each comma leaves one in an empty cell, and that is no situation.
    records = [replace(example, situation=" ") for example in written[:60]]
    train_on_records(records, written[60:500], start, tmp_path / "out", print)
    trained = ThoughtClassifier(Bundle.open(tmp_path / "out", "thoughts"), Runtime.ONNX)
    assert list(trained.classify("My husband beats me.").concerns) == ["harm_from_others"]
    with pytest.raises(UserError, match="cannot read situations"):
        train_on_records(written[:60], written[60:500], start, tmp_path / "out", print)


def test_a_handful_of_records_is_refused(tmp_path, tiny_bundle, written):
    path = write_records(tmp_path / "records.csv", written[:3])
    with pytest.raises(UserError, match="needs 5 different thoughts, not 3"):
        run(
            commands.train, "--records", path, "--init", tiny_bundle.folder, "--out", tmp_path / "m"
        )


def test_evaluate_prints_a_table_and_draws_a_curve(tmp_path, written, open_data, monkeypatch):
    monkeypatch.setattr("notecoder.training.evaluation.thoughts.REPEATS_BY_SIZE", {36: 2, 600: 2})
    path, plot = write_records(tmp_path / "records.csv", written[:250]), tmp_path / "curve.png"
    options = "--open-data", open_data, "--plot", plot, "--atoms", 10
    result = run(commands.evaluate, "--records", path, *options)
    assert [line.split("|")[3].strip() for line in result.stdout.splitlines()[2:]] == [
        "raw tf-idf",
        "Gaussian codes",
        "Poisson codes",
    ]
    assert "too few thoughts in some category to split [600]" in result.stderr
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_bare_category_becomes_its_likeliest_error():
    scores = np.array([name == "labeling" for name in OUTPUTS], float)
    example = Example("", ("absolutes", "misperceptions", "magnification"))
    assert with_likeliest_errors(example, scores).labels == ("labeling", "magnification")


def test_calibration_recovers_known_chances_and_falls_back_without_examples():
    generator = np.random.default_rng(0)
    margins = generator.normal(size=(5000, 2))
    truth = generator.random(margins.shape) < Calibration(np.full(2, 3), np.full(2, -1))(margins)
    truth[5:, 1] = False
    fitted = calibrate(margins, truth.astype(float), Calibration(np.full(2, 7.0), np.zeros(2)))
    assert fitted.slopes == pytest.approx([3, 7], abs=0.2)
    assert fitted.offsets == pytest.approx([-1, 0], abs=0.2)


def test_a_top_answer_in_the_right_category_can_be_the_wrong_error():
    def table(*rows):
        return np.array([[name in row for name in OUTPUTS] for row in rows], float)

    truth = table({"labeling", "distorted"}, {"magnification", "distorted"}, set())
    scores = table({"black_and_white", "distorted"}, {"magnification"}, {"distorted"})
    expected = {"category_accuracy": 1, "error_accuracy": 0.5}
    expected |= {"distorted_flagged": 0.5, "undistorted_flagged": 1}
    assert measure(scores, truth).items() >= expected.items()
