"""What a release calls some stems."""

from collections.abc import Iterator

from notecoder.code_systems.icd10cm.notation import category, kind_of
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import Source
from notecoder.training.code_systems.icd10cm import drugs, phrases
from notecoder.training.code_systems.icd10cm.procedure_phrases import short_titles
from notecoder.training.code_systems.icd10cm.update.release import Release
from notecoder.training.coding.lexicon import Phrase
from notecoder.training.sources.index_terms import IndexEntry


def published_phrases(release: Release, labels: LabelSpace, stems: set[str]) -> list[Phrase]:
    finder = phrases.StemFinder(labels)
    diagnoses = sorted(stem for stem in stems if kind_of(stem) == "diagnosis")
    twins = [twin for stem in diagnoses for twin in labels.twins(stem)]
    categories = {category(twin) for twin in twins}

    def near(entries: list[IndexEntry]) -> Iterator[IndexEntry]:
        return (entry for entry in entries if not categories.isdisjoint(map(category, entry.codes)))

    found = [
        *phrases.title_phrases(labels, twins),
        *phrases.index_phrases(near(release.index)),
        *phrases.inclusion_phrases(
            {code: entry for code, entry in release.tabular.items() if category(code) in categories}
        ),
        *phrases.neoplasm_phrases(near(release.neoplasms)),
        *drugs.drug_phrases(drugs.drug_rows(near(release.drugs), finder)),
    ]
    procedures = [
        Phrase(text, stem, Source.TITLE)
        for stem in sorted(stems.difference(diagnoses))
        for text in short_titles(stem, labels.title(stem))
    ]
    placed = (phrase for phrase in finder.place(dict.fromkeys(found)) if phrase.code in stems)
    return list(dict.fromkeys([*placed, *procedures]))
