"""Each rule's cases, in its system's cases/, must pass, and must not all pass without it."""

import re
from pathlib import Path

import pytest

from notecoder.code_systems.registry import CODE_SYSTEMS
from tests.code_systems.rule_cases import faults, read_cases, trusted

CASES = {name: read_cases(Path(__file__).with_name(name) / "cases") for name in CODE_SYSTEMS}
RULES = {name: trusted(system.rules) for name, system in CODE_SYSTEMS.items()}
EVERY_RULE = [(system, name) for system, cases in CASES.items() for name in sorted(cases)]


@pytest.fixture
def knowledge(request, system):
    return request.getfixturevalue({"icd9cm": "coder", "icd10cm": "icd10_coder"}[system]).knowledge


@pytest.mark.parametrize("system", CODE_SYSTEMS)
def test_every_rule_has_cases_and_a_name_of_its_own(system):
    assert sorted(CASES[system]) == sorted(rule.name for rule in RULES[system])


@pytest.mark.parametrize(("system", "name"), EVERY_RULE)
def test_a_rules_cases_pass(knowledge, system, name):
    assert not [(c, f) for c in CASES[system][name] if (f := faults(c, RULES[system], knowledge))]


@pytest.mark.parametrize(("system", "name"), EVERY_RULE)
def test_a_case_fails_without_its_rule(knowledge, system, name):
    others = [rule for rule in RULES[system] if rule.name != name]
    assert any(faults(case, others, knowledge) for case in CASES[system][name])


def test_no_rule_reaches_past_a_mention_or_sets_a_score():
    sources = Path(__file__).parents[2].glob("app/code_systems/*/rules/*.py")
    shortcut = re.compile(r"\._?note\b|text\.note|sentences\.search|\.score [-+*]?= |Suggestion\(")
    assert not [path.name for path in sources if shortcut.search(path.read_text(encoding="utf-8"))]
