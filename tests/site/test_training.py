"""Site training from a bundle of eight codes."""

import shutil
from itertools import count

import pytest

from notecoder.code_systems.registry import load_coder, load_knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.errors import UserError
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle, Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.runtime.graphs import Runtime
from notecoder.training.site.notes import read_coded_table
from notecoder.training.site.recipe import SiteRecipe, build_site_bundle
from notecoder.training.zagcnn.by_length import ByLength
from notecoder.training.zagcnn.checkpoint import CheckpointFolder
from notecoder.training.zagcnn.model import Sizes
from tests.site.tables import SHORTHAND, notecoder, shorthand_rows, write_csv


def recommended(bundle, text, runtime=Runtime.ONNX):
    coded = load_coder(bundle, Backend(runtime)).code(text)
    return {s.code for s in coded.frequent + coded.few_zero_shot if s.recommended}


def labels_of(bundle):
    return LabelSpace(**bundle.table("labels"))


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    private = [["Mrs Quillfeather has a vorlex flare.", "274.9", "one"]] * 8
    return write_csv(tmp_path_factory.mktemp("site") / "notes.csv", shorthand_rows() + private)


@pytest.fixture(scope="module")
def tuned(notes, tiny_bundle):
    out = notes.with_name("model")
    result = notecoder("train coding --epochs 3", notes=notes, init=tiny_bundle.folder, out=out)
    return Bundle.open(out, "coding"), result


@pytest.mark.parametrize("runtime", Runtime)
def test_it_learns_the_shorthand_and_forgets_nothing(tuned, runtime):
    for phrase, code in SHORTHAND.items():
        assert recommended(tuned[0], f"Influenza. Now {phrase}.", runtime) == {code, "487.1"}
    assert recommended(tuned[0], "Appendectomy. No vorlex flare.", runtime) == {"47.09"}


def test_counts_are_added_to_the_starting_ones(tuned, tiny_bundle):
    before, after = labels_of(tiny_bundle), labels_of(tuned[0])
    added = {c: b - a for c, a, b in zip(after.codes, before.counts, after.counts, strict=True)}
    assert {code: n for code, n in added.items() if n} == {"274.9": 48, "493.90": 40, "272.7": 40}
    assert before.is_rare("272.7")
    assert not after.is_rare("272.7")


def test_scores_before_and_after_are_printed_and_stored(tuned):
    bundle, result = tuned
    scores = bundle.manifest.scores
    assert scores["before"]["micro_f1"] < 0.1 < 0.9 < scores["after"]["micro_f1"]
    assert "Before | After" in result.stdout
    assert "Before | After" in (bundle.folder / "MODEL_CARD.md").read_text()


def test_one_patients_name_is_in_neither_the_bundle_nor_the_output(tuned):
    bundle, result = tuned
    kept = str(bundle.table("vocabulary")) + bundle.manifest.model_dump_json() + result.output
    assert "vorlex" in kept
    assert "quillfeather" not in kept.lower()


def test_evaluating_on_the_training_notes_gets_a_warning(tuned, notes, tmp_path):
    plot = tmp_path / "recall.png"
    result = notecoder("evaluate coding", notes=notes, coding_model=tuned[0].folder, plot=plot)
    assert "trained on these notes" in result.stderr
    assert "| icd9cm-site | 1.000 / 1.000" in result.stdout
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_an_interrupted_run_leaves_the_old_bundle_and_then_resumes(
    tuned, notes, tiny_bundle, tmp_path, monkeypatch
):
    draw, steps, out = ByLength.draw, count(1), tmp_path / "model"

    def interrupted_draw(self, random):
        if next(steps) == 15:
            raise RuntimeError("The power failed.")
        return draw(self, random)

    monkeypatch.setattr(ByLength, "draw", interrupted_draw)
    shutil.copytree(tiny_bundle.folder, out)
    with pytest.raises(RuntimeError):
        notecoder("train coding --epochs 3", notes=notes, init=out, out=out)
    assert Bundle.open(out, "coding").manifest == tiny_bundle.manifest
    with pytest.raises(UserError, match="other data or settings"):
        notecoder("train coding --epochs 4", notes=notes, init=out, out=out)
    notecoder("train coding --epochs 3", notes=notes, init=out, out=out)
    assert next(steps) == 15 + 20 + 1
    losses = [
        b.manifest.settings["validation_losses"] for b in (Bundle.open(out, "coding"), tuned[0])
    ]
    assert losses[0] == pytest.approx(losses[1], rel=0.01)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_one_note_tunes_a_tuned_bundle_but_is_not_measured(tuned, tmp_path):
    notes = write_csv(tmp_path / "one.csv", [["Pneumonia.", "486", ""]])
    result = notecoder(
        "train coding --epochs 1", notes=notes, init=tuned[0].folder, out=tmp_path / "m"
    )
    assert "nothing was measured" in result.stdout
    assert recommended(Bundle.open(tmp_path / "m", "coding"), "Has zz9.") == {"272.7"}


def test_the_manifest_carries_on_what_the_start_names(notes, tiny_bundle, tmp_path):
    start = shutil.copytree(tiny_bundle.folder, tmp_path / "start")
    manifest = tiny_bundle.manifest.model_copy(deep=True)
    manifest.coding.threshold, manifest.coding.edition = 0.25, "v31"
    manifest.coding.ranker_inputs.rivalry.reverse()
    (start / "manifest.json").write_text(manifest.model_dump_json())
    notecoder("train coding --epochs 0.1", notes=notes, init=start, out=tmp_path / "model")
    assert Bundle.open(tmp_path / "model", "coding").coding == manifest.coding


def test_from_scratch_the_counts_are_the_sites_alone(notes, tiny_bundle, tmp_path):
    intake = read_coded_table(notes, load_knowledge(tiny_bundle), "inpatient")
    recipe = SiteRecipe(3, sizes=Sizes(12, 12, 3, 4, 0), word_vectors="random")
    with write_bundle(tmp_path / "model", Manifest(task="coding", name="new")) as writer:
        build_site_bundle(intake, tiny_bundle, recipe, CheckpointFolder(tmp_path), writer)
    bundle = Bundle.open(tmp_path / "model", "coding")
    assert sum(labels_of(bundle).counts) == len(intake.notes)
    assert bundle.arrays("network")["word_vectors"].shape[1] == 12
    assert recommended(bundle, "Has vorlex flare.") == {"274.9"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train coding --out m", "one of --notes, --mimic and --open-data"),
        ("train coding --out m --notes n --steps 5", "--steps does not apply"),
        ("train coding --out m --notes n --init default --size paper", "--size does not apply"),
        ("train coding --out m --open-data d --epochs 2", "--epochs does not apply"),
        ("train coding --out m --notes n --word-vectors absent", "there is no absent"),
        ("train coding --out m --notes n --init absent", "Cannot use the model bundle absent"),
        ("evaluate coding", "one of --notes and --mimic"),
        ("evaluate coding --notes n --hold-out 3", "--hold-out does not apply"),
    ],
)
def test_flags_that_make_no_sense_are_refused(command, cause):
    with pytest.raises(UserError, match=cause):
        notecoder(command)
