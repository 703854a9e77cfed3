"""ICD-10, as the engine sees it."""

from notecoder.code_systems.icd10cm import notation, rules
from notecoder.code_systems.icd10cm.billing.billing import Icd10Billing
from notecoder.code_systems.icd10cm.code_sets import STATUSES, CodeSet
from notecoder.code_systems.icd10cm.procedures.codes import Procedures
from notecoder.code_systems.icd10cm.rules.tables import read_table
from notecoder.code_systems.icd10cm.sequence import claim_order
from notecoder.coding.code_system import CodeSystem, Notation
from notecoder.coding.conventions.rule import rules_in, with_precisions
from notecoder.coding.course import Course

ICD10CM = CodeSystem(
    name="icd10cm",
    title="ICD-10",
    default_bundle="icd10cm",
    notation=Notation(
        parse=notation.parse,
        kind_of=notation.kind_of,
        starting_with=notation.starting_with,
        foreign_title="ICD-9",
        is_foreign=notation.looks_like_icd9,
    ),
    stem_of=lambda labels, code: labels.codes[labels.stems[labels.index[code]]],
    is_status=STATUSES.__contains__,
    rules=with_precisions(rules_in(rules.__name__), read_table("precision")),
    claim_order=claim_order,
    billing=Icd10Billing(),
    course=Course.read(read_table("course"), CodeSet, Procedures),
)
