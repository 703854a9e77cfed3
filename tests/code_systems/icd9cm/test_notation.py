import pytest

from notecoder.code_systems.icd9cm.notation import dotted, kind_of, parse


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
    assert parse(undotted, kind) == parse(code, kind) == code
    assert kind_of(code) == kind
