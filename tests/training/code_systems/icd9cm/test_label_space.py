from collections import Counter

from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.training.code_systems.icd9cm.label_space import build_label_space


def test_the_label_space_is_all_of_v32_in_a_hierarchy():
    labels = build_label_space(Counter({"401.9": 6, "401.1": 5, "401": 9}), {"36": "Heart vessels"})
    kinds = Counter(kind_of(labels.codes[label]) for label in labels.billable_labels)
    assert kinds == {"diagnosis": 14_567, "procedure": 3_882}

    def lineage(code):
        above = labels.parents[labels.index[code]]
        return [code, *(lineage(labels.codes[above[0]]) if above else [])]

    assert lineage("428.23") == ["428.23", "428.2", "428", "420-429", "390-459"]
    assert lineage("36.15") == ["36.15", "36.1", "36"]
    groups = [labels.group(labels.index[code]) for code in ("401.9", "401.1", "401.0")]
    assert groups == ["frequent", "few_shot", "zero_shot"]
    assert all(labels.titles)
