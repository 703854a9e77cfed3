"""Writes the updated bundle, with the old one's weights."""

import shutil
import stat
from pathlib import Path

from notecoder.coding.knowledge import Knowledge
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.training.code_systems.icd10cm.update.changes import find_changes
from notecoder.training.code_systems.icd10cm.update.dates import effective_date
from notecoder.training.code_systems.icd10cm.update.knowledge import updated_knowledge
from notecoder.training.code_systems.icd10cm.update.release import read_release
from notecoder.training.code_systems.icd10cm.update.summary import card, summary
from notecoder.training.code_systems.interface import UpdateRequest
from notecoder.training.coding.knowledge import write_knowledge


def update_bundle(start: Bundle, old: Knowledge, request: UpdateRequest, out: Path) -> str:
    """Returns a summary of what changed."""
    release = read_release(request.files)
    day = effective_date(release, old.labels, request.effective)
    changes = find_changes(
        release, old.labels, day, is_stated=bool(request.effective), confirmed=request.retired
    )
    new = updated_knowledge(old, release, changes)
    told = summary(old, new, release, changes)
    manifest = start.manifest.model_copy(deep=True)
    manifest.coding = start.coding.model_copy(update={"edition": new.edition})
    manifest.training_data.setdefault("updates", []).append(
        {"from": start.manifest.version, "edition": new.edition, "effective": day.isoformat()}
    )
    with write_bundle(out, manifest, public=_is_public(start)) as writer:
        for path in start.folder.iterdir():
            if path.name in start.manifest.checksums:
                shutil.copyfile(path, writer.folder / path.name)
        write_knowledge(new, writer)
        writer.card(card(writer.seal().manifest, start, told))
    return told


def _is_public(bundle: Bundle) -> bool:
    """A site's model holds its patients' words, even where a copy has lost its permissions."""
    is_sites = "digest" in bundle.manifest.training_data
    return not is_sites and bool(bundle.folder.stat().st_mode & stat.S_IROTH)
