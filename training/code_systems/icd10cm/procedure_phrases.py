"""Every wording for a family of ICD-10-PCS codes, and the full code that each name means."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.code_systems.icd10cm.procedures.families import is_diagnostic
from notecoder.code_systems.icd10cm.procedures.titles import body_part, without_side
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import Source
from notecoder.text.note import NoteReader
from notecoder.training.code_systems.icd10cm.sources import pcs_index
from notecoder.training.coding.lexicon import Phrase

MODEL_WRITTEN = Path(__file__).with_name("data") / "procedures"

# A root operation as a note says it. Left alone, "occlusion of artery" would match the disease.
_SAID_AS = {
    "0[2-6]7": ["angioplasty"],
    "0[2-6]C": ["thrombectomy"],
    "0[2-6]L": ["ligation", "embolization"],
    "0[NPQ]S": ["open reduction internal fixation"],
    "0[RS]S": ["open reduction"],
    "0.5": ["ablation"],
    "0.6": ["amputation"],
    "0.7": ["balloon dilation"],
    "0.9": ["incision and drainage"],
    "0.C": ["foreign body removal"],
    "0.F": ["lithotripsy"],
    "0.J": ["exploration"],
    "0.L": ["ligation"],
    "0.U": ["graft repair"],
    "0.V": ["banding"],
    "0.X": ["flap"],
}
_NEEDS_ITS_DEVICE = "2HPW"
# Here the index's name gives only the table, as "tenotomy" does, and a note adds the body part.
_OF_ANY_PART = re.compile(
    r"(?:Angio|Arteri|Arthr|Burs|Embol|Endart|Myo|Neur|Ost|Phleb|Synov|Ten|Thromb|Ven)\w+"
)
_ASIDE = re.compile(r"\(.*?\)|\b(?:NEC|NOS)\b")
_UNWRITTEN = re.compile(r"\(.*?\)|,.*| and fascia")
_LEAST_USES_FOR_OTHER_NAMES = 3  # A million. Each has many, which would crowd the lexicon.


def procedure_phrases(index_xml: bytes, labels: LabelSpace) -> list[Phrase]:
    index = ElementTree.fromstring(index_xml)
    codes = [labels.codes[leaf] for leaf in labels.billable_labels]
    codes = sorted((c for c in codes if kind_of(c) == "procedure"), key=lambda c: -_uses(c, labels))
    used = _used_sites(codes, labels)
    written = [(text, code, Source.CLINICIAN) for text, code in _model_written(labels)]
    # The index offers both excision and resection for a name that clinicians use for one.
    taken = {_words(text) for text, _, _ in written}
    others = [
        *((text, c, Source.TITLE) for c in used for text in short_titles(c, labels.title(c))),
        *((*found, Source.INDEX) for found in _named_operations(index, codes, used, labels)),
        *((*found, Source.INDEX) for found in _by_other_names(index, used, labels)),
    ]
    kept = written + [found for found in others if _words(found[0]) not in taken]
    return list(dict.fromkeys(Phrase(text, labels.twins(c)[0], source) for text, c, source in kept))


def procedure_names(labels: LabelSpace, reader: NoteReader) -> dict[str, dict[str, str]]:
    """For each stem, its names as a note is read, and the code that each means by default."""
    names: dict[str, dict[str, str]] = defaultdict(dict)
    for text, code in _model_written(labels):
        names[labels.twins(code)[0]].setdefault(" ".join(reader.phrase_words(text)), code)
    return dict(names)


def _model_written(labels: LabelSpace) -> Iterator[tuple[str, str]]:
    for path in sorted(MODEL_WRITTEN.glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            code, texts = line.split("\t")
            if labels.is_billable(code):
                yield from ((text.strip(), code) for text in texts.split("|"))


def _uses(code: str, labels: LabelSpace) -> int:
    return labels.counts[labels.index[code]]


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower())) - {"of", "and", "with"}


def _used_sites(codes: list[str], labels: LabelSpace) -> list[str]:
    """The most used code of each family at each of its body parts."""
    sites: dict[tuple[int, str], str] = {}
    for code in codes:
        if _uses(code, labels):
            part = body_part(labels.title(code)) if code[0] == "0" else ""
            sites.setdefault((labels.stems[labels.index[code]], part), code)
    return list(sites.values())


def short_titles(code: str, title: str) -> list[str]:
    if code[0] != "0":
        return [without_side(re.sub(r"\(.*?\)|, [^,]*(?:Approach|Opening).*", "", title))]
    if code[2] in _NEEDS_ITS_DEVICE:
        return [without_side(title.partition(",")[0])]
    return [f"{verb} {_UNWRITTEN.sub('', body_part(title))}" for verb in _verbs(code, title)]


def _verbs(code: str, title: str) -> list[str]:
    if is_diagnostic(code):
        return [{"9": "diagnostic aspiration", "B": "biopsy", "D": "brush biopsy"}[code[2]]]
    said = (verbs for table, verbs in _SAID_AS.items() if re.match(table, code))
    return next(said, [title.split()[0].lower()])


def _named_operations(
    index: ElementTree.Element, codes: list[str], used: list[str], labels: LabelSpace
) -> Iterator[tuple[str, str]]:
    root_operations = {labels.title(code).split()[0] for code in codes if code[0] in "012345"}
    likeliest: dict[str, str] = {}
    for code in sorted(codes, key=is_diagnostic):
        for length in range(4, 8):
            likeliest.setdefault(code[:length], code)
    in_table = defaultdict(list)
    for code in used:
        if not is_diagnostic(code) and _uses(code, labels) > 1:
            in_table[code[:3]].append(code)
    for path, start in pcs_index.read_operations(index):
        # Under a root operation the index repeats the titles, and deep down it lists devices.
        if path[0] in root_operations or start[0] not in "01356" or len(path) > 2:
            continue
        name = " ".join(without_side(_ASIDE.sub("", " ".join(path)) + " ").split())
        if name.isupper() or " device " in name:  # PEEP is a setting, and no note says "device".
            continue
        if start in likeliest:
            yield name, likeliest[start]
        elif _OF_ANY_PART.fullmatch(name):
            yield from ((f"{name} {body_part(labels.title(c))}", c) for c in in_table[start])


def _by_other_names(
    index: ElementTree.Element, used: list[str], labels: LabelSpace
) -> Iterator[tuple[str, str]]:
    other_names = defaultdict(set)
    for name, part in pcs_index.read_other_names(index):
        other_names[_words(part) - {"left", "right", "bilateral"}].add(_UNWRITTEN.sub("", name))
    for code in used:
        is_common = _uses(code, labels) >= _LEAST_USES_FOR_OTHER_NAMES
        title, stem = labels.title(code), labels.title(labels.twins(code)[0])
        # A rule can tell a family's other sites only by their own names.
        is_stems_site = code[0] == "0" and body_part(title) == body_part(stem)
        if is_common and is_stems_site and code[2] not in _NEEDS_ITS_DEVICE:
            for name in sorted(other_names[_words(body_part(title))]):
                yield f"{_verbs(code, title)[0]} {name.lower()}", code
