"""The ICD-9-CM label space: billable codes under their categories, sections and chapters."""

from collections import Counter
from collections.abc import Mapping

from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.coding.labels.space import LabelSpace
from notecoder.training.code_systems.icd9cm.sources.code_titles import (
    billable_titles,
    diagnosis_tree,
)


def build_label_space(counts: Counter[str], procedure_headings: Mapping[str, str]) -> LabelSpace:
    billable = billable_titles()
    titles: dict[str, str] = {}
    parent_of: dict[str, str | None] = {}
    for code, title, parent in diagnosis_tree():
        titles[code], parent_of[code] = title, parent
    for code in billable:
        while kind_of(code) == "procedure" and code not in titles and len(code) >= 2:
            titles[code] = procedure_headings.get(code) or _shared_words(code, billable)
            parent_of[code] = code[:-1].rstrip(".") if len(code) > 2 else None
            code = parent_of[code] or ""
    titles |= billable
    index = {code: label for label, code in enumerate(titles)}
    return LabelSpace(
        codes=list(titles),
        titles=list(titles.values()),
        parents=[[index[parent]] if (parent := parent_of[code]) else [] for code in titles],
        billable=[code in billable for code in titles],
        counts=[counts[code] if code in billable else 0 for code in titles],
    )


def _shared_words(prefix: str, billable: Mapping[str, str]) -> str:
    """A title for a heading that is newer than the tabular list."""
    first, *others = (title.split() for code, title in billable.items() if code.startswith(prefix))
    return " ".join([word for word in first if all(word in other for other in others)] or first)
