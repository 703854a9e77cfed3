"""ICD-9-CM, as the engine sees it."""

from notecoder.code_systems.icd9cm import notation, rules
from notecoder.code_systems.icd9cm.billing import Icd9Billing
from notecoder.code_systems.icd9cm.code_sets import STATUSES, CodeSet
from notecoder.code_systems.icd9cm.completion import stem_of
from notecoder.code_systems.icd9cm.rules.tables import read_table
from notecoder.code_systems.icd9cm.sequence import claim_order
from notecoder.coding.code_system import CodeSystem, Notation
from notecoder.coding.conventions.rule import rules_in, with_precisions
from notecoder.coding.course import Course

ICD9CM = CodeSystem(
    name="icd9cm",
    title="ICD-9-CM",
    default_bundle="coding",
    notation=Notation(
        parse=notation.parse,
        kind_of=notation.kind_of,
        starting_with=notation.starting_with,
        foreign_title="ICD-10",
        is_foreign=notation.looks_like_icd10,
    ),
    stem_of=stem_of,
    is_status=STATUSES.__contains__,
    rules=with_precisions(rules_in(rules.__name__), read_table("precision")),
    claim_order=claim_order,
    billing=Icd9Billing(),
    course=Course.read(read_table("course"), CodeSet, CodeSet),
)
