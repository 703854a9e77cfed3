from collections import Counter

import pytest

from notecoder.code_systems.icd9cm.notation import CodeSet, dotted, kind_of
from notecoder.training.coding.label_space import build_label_space


@pytest.mark.parametrize(
    ("undotted", "kind", "code"),
    [
        ("4019", "diagnosis", "401.9"),
        ("4019", "procedure", "40.19"),
        ("0117", "procedure", "01.17"),
        ("486", "diagnosis", "486"),
        ("E8889", "diagnosis", "E888.9"),
        ("V4581", "diagnosis", "V45.81"),
    ],
)
def test_the_dot_keeps_the_kind(undotted, kind, code):
    assert dotted(undotted, kind) == code
    assert kind_of(code) == kind


def test_a_code_set_holds_prefixes_and_ranges_of_its_own_kind():
    codes = CodeSet("140-209.3 V10 36.1 E880-E886")
    inside = ["140.0", "174.9", "209.36", "36.15", "E885.9", "V10.3"]
    outside = ["139.8", "17.41", "209.40", "361.0", "E887", "V11.0"]
    assert [code for code in inside + outside if code in codes] == inside
    assert sorted(codes.among(sorted(inside + outside))) == inside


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
