"""What the classification's own tables say of codes. Training compiles them into the bundle."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class CodeTables:
    edits: dict[str, list[str]]  # The Medicare Code Editor's lists, by edit.
    drugs: dict[str, list[str]]  # Codes by a name's folded words, one space apart.
    # The tabular list's notes, by the code that they stand under, as ranges of codes.
    excludes: dict[str, str]
    code_first: dict[str, str]
    use_additional: dict[str, str]
    code_also: dict[str, dict[str, float]]  # Procedures to "code also", and how often they are.
    icd10cm: dict[str, tuple[bool, list[list[str]]]]  # Approximate or not, and the alternatives.
    icd9cm: dict[str, tuple[bool, list[list[str]]]] = field(default_factory=dict)
    # By stem: each name's folded words, one space apart, and the full code that it means.
    procedure_names: dict[str, dict[str, str]] = field(default_factory=dict)
    # The codes of "code also" notes, as ranges.
    companions_cited: dict[str, str] = field(default_factory=dict)
