"""No training command deletes or overwrites what it did not write, or shares what it learned."""

import json
import shutil
import stat
from pathlib import Path

import pytest
import torch
from matplotlib.figure import Figure

from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle, Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.training.coding.options import checkpoint_folder
from notecoder.training.reports import save_plot
from notecoder.training.zagcnn.checkpoint import Progress

STORED = Path(__file__).parents[1] / "stored"


def write(folder, table="words", **options):
    with write_bundle(folder, Manifest(task="thoughts", name="tiny"), **options) as writer:
        writer.table(table, [table])
        writer.card(f"About {table}.")
    return folder


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def shared(*paths):
    return [path for path in paths if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]


@pytest.fixture
def bundle(tmp_path):
    return write(tmp_path / "bundle")


@pytest.mark.parametrize(
    "manifest",
    [None, "", "[]", '{"name": "an app"}', '{"format_version": 1, "task": "coding", "name": "x"}'],
)
def test_a_folder_that_is_no_bundle_is_left_alone(tmp_path, manifest):
    (tmp_path / "notes.csv").write_text("mine")
    if manifest is not None:
        (tmp_path / "manifest.json").write_text(manifest)
    before = contents(tmp_path)
    with pytest.raises(UserError, match="not a model bundle"):
        write(tmp_path)
    assert contents(tmp_path) == before


def test_only_the_earlier_bundles_files_are_replaced(bundle):
    (bundle / "audit").mkdir()
    for name in ("notes.csv", "README.md", "audit/words.json.gz"):
        (bundle / name).write_text("mine")
    found = contents(write(bundle, "phrases"))
    assert {name for name, content in found.items() if content != b"mine"} == {
        "manifest.json",
        "MODEL_CARD.md",
        "phrases.json.gz",
    }
    assert len(found) == 6
    assert list(Bundle.open(bundle, "thoughts").manifest.checksums) == ["phrases.json.gz"]


def test_a_released_bundle_is_replaced(tmp_path):
    folder = write(shutil.copytree(STORED / "coding-v1", tmp_path / "bundle"))
    assert set(contents(folder)) == {"manifest.json", "MODEL_CARD.md", "words.json.gz"}


def test_an_edited_card_is_kept(bundle):
    (bundle / "MODEL_CARD.md").write_text("Approved for ward 4.")
    assert {b"Approved for ward 4.", b"About words."} < set(contents(write(bundle)).values())


def test_a_file_saved_over_one_of_ours_is_not_replaced(bundle):
    (bundle / "words.json.gz").write_text("mine")
    with pytest.raises(UserError, match="has changed"):
        write(bundle)
    assert (bundle / "words.json.gz").read_text() == "mine"


def test_a_file_in_the_way_costs_neither_it_nor_the_new_bundle(bundle):
    (bundle / "phrases.json.gz").write_text("mine")
    before = contents(bundle)
    with pytest.raises(UserError, match="The new bundle is in") as refusal:
        write(bundle, "phrases")
    assert contents(bundle) == before
    kept = Path(str(refusal.value).rpartition(" ")[2].removesuffix("."))
    assert Bundle.open(kept, "thoughts").table("phrases") == ["phrases"]


def test_a_failed_write_leaves_the_earlier_bundle_whole(bundle):
    before = contents(bundle.parent)
    with (
        pytest.raises(RuntimeError),
        write_bundle(bundle, Manifest(task="thoughts", name="x")) as new,
    ):
        new.table("words", {})
        raise RuntimeError
    assert contents(bundle.parent) == before
    assert list(bundle.parent.iterdir()) == [bundle]


def test_only_its_owner_reads_a_bundle_unless_it_is_public(bundle, tmp_path):
    assert not shared(bundle, *bundle.iterdir())
    public = write(tmp_path / "public", public=True)
    assert len(shared(public, *public.iterdir())) == 4
    assert not shared(*write(public).iterdir())
    assert json.loads((public / "manifest.json").read_text())["name"] == "tiny"


@pytest.mark.parametrize("own", [[], ["notes.pt", "site.partial", "thesis.txt"]])
def test_only_this_runs_checkpoints_are_cleared(tmp_path, own):
    folder, model = tmp_path / "out.checkpoints", torch.nn.Linear(1, 1)
    for name in own:
        folder.mkdir(exist_ok=True)
        (folder / name).write_text("mine")
    with checkpoint_folder(None, tmp_path / "out") as checkpoints:
        checkpoint = checkpoints.checkpoint("site", "data")
        checkpoint.save(model, torch.optim.Adam(model.parameters()), Progress())
        assert not shared(checkpoint.path)
    assert contents(folder) == dict.fromkeys(own, b"mine")
    assert folder.exists() == bool(own)


def test_someone_elses_weights_are_not_taken_for_a_checkpoint(tmp_path):
    model, own = torch.nn.Linear(1, 1), tmp_path / "out.checkpoints" / "site.pt"
    own.parent.mkdir()
    torch.save(model.state_dict(), own)
    with (
        pytest.raises(UserError, match="is no checkpoint"),
        checkpoint_folder(None, tmp_path / "out") as checkpoints,
    ):
        checkpoints.checkpoint("site", "data").resume(model, torch.optim.Adam(model.parameters()))
    assert own.exists()


@pytest.mark.parametrize("name", ["plot.png", "plot.SVG", "plot.pdf", "plot"])
def test_only_an_earlier_plot_is_drawn_over(tmp_path, name):
    for _ in range(2):
        save_plot(Figure(), tmp_path / name)
    assert list(contents(tmp_path)) == [name]
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match="did not draw it"):
        save_plot(Figure(), tmp_path / name)
    assert (tmp_path / name).read_text() == "mine"
