"""Coding bundles as each format stored them, and what their manifests decide."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from notecoder.code_systems.registry import load_coder
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle, BundleError, checksum_of
from notecoder.runtime.graphs import Runtime

STORED = Path(__file__).parents[1] / "stored"
NOTE = "Has gout. Fabry lipidosis. No asthma."


def suggestions(folder, runtime=Runtime.ONNX, note=NOTE):
    coded = load_coder(Bundle.open(folder, "coding"), Backend(runtime)).code(note)
    return {s.code: s for s in coded.frequent + coded.few_zero_shot}


def edited(tmp_path, edit, source=STORED / "coding-v2"):
    folder = Path(shutil.copytree(source, tmp_path / "bundle"))
    manifest = json.loads((folder / "manifest.json").read_text())
    edit(manifest, folder)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


@pytest.mark.parametrize("runtime", list(Runtime))
@pytest.mark.parametrize("name", ["coding-v1", "coding-v2"])
def test_a_stored_bundle_still_codes(name, runtime):
    found = suggestions(STORED / name, runtime)
    assert {code for code in found if found[code].recommended} == {"274.9", "272.7"}


def test_format_1_keeps_its_version_and_its_released_scores():
    bundle = Bundle.open(STORED / "coding-v1", "coding")
    assert (bundle.manifest.format_version, bundle.manifest.version) == (2, "66152fe24afb")
    coding = bundle.coding
    assert (coding.code_system, coding.edition, coding.threshold) == ("icd9cm", "v32", 0.4)
    found = suggestions(bundle.folder, note="Pneumonia, possible influenza. Urate and exercise.")
    released = {
        "486": 0.9996,
        "487.1": 0.9988,
        "47.09": 0.0002,
        "493.90": 0.0002,
        "274.9": 0.0001,
        "493.81": 0.0001,
        "274.11": 0.0001,
        "272.7": 0.0001,
    }
    assert {code: found[code].score for code in found} == pytest.approx(released, abs=2e-4)


def test_a_format_1_thought_bundle_gains_only_the_number():
    stored = json.loads((STORED / "thoughts-v1" / "manifest.json").read_text())
    manifest = Bundle.open(STORED / "thoughts-v1", "thoughts").manifest
    assert manifest.model_dump(exclude_none=True) == stored | {"format_version": 2}


@pytest.mark.parametrize("threshold", [0.05, 0.95])
def test_the_stored_threshold_recommends(tmp_path, threshold):
    folder = edited(
        tmp_path, lambda m, _: m["coding"].update(threshold=threshold), DEFAULT_MODELS / "coding"
    )
    found = suggestions(
        folder, note="Pneumonia with cough. Gout. Dry skin, some bloating. Old scar."
    )
    assert any(min(threshold, 0.4) < s.score < max(threshold, 0.4) for s in found.values())
    assert all(s.recommended == (s.score >= threshold) for s in found.values())
    assert not found["786.2"].recommended  # Overruled, however low the bar.


def test_a_ranker_takes_only_its_own_inputs_in_its_own_order(tmp_path):
    def drop_one_and_reverse(manifest, folder):
        names = manifest["coding"]["ranker_inputs"]["candidate"]
        kept = [row for row, name in enumerate(names) if name != "uncertain"][::-1]
        arrays = dict(np.load(folder / "ranker.npz"))
        for name in ("alone.hidden", "among_rivals.hidden"):
            arrays[name] = np.vstack([arrays[name][kept], arrays[name][len(names) :]])
        np.savez(folder / "ranker.npz", **arrays)
        manifest["checksums"]["ranker.npz"] = checksum_of(folder / "ranker.npz")
        names[:] = [names[row] for row in kept]

    before, after = (
        {code: s.score for code, s in suggestions(folder).items()}
        for folder in (STORED / "coding-v2", edited(tmp_path, drop_one_and_reverse))
    )
    assert after == pytest.approx(before, abs=2e-4)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda c: c.update(code_system="icd11"), "code system 'icd11' needs a newer"),
        (lambda c: c["ranker_inputs"]["candidate"].append("moon"), "input 'moon' needs a newer"),
        (lambda c: c["ranker_inputs"]["rivalry"].append("uses"), "input 'uses' needs a newer"),
        (lambda c: c["ranker_inputs"]["candidate"].pop(), "do not fit the listed inputs"),
        (lambda c: c.update(threshold=40), "manifest.json is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_honoured_is_refused(tmp_path, edit, cause):
    with pytest.raises(BundleError, match=cause):
        suggestions(edited(tmp_path, lambda manifest, _: edit(manifest["coding"])))
