"""ICD-10-PCS: which procedures are coded, which come in pairs, and each one's seven characters."""

from notecoder.code_systems.icd10cm.code_sets import STATUSES, CodeSet
from notecoder.code_systems.icd10cm.procedures.approach import CONVERTED
from notecoder.code_systems.icd10cm.procedures.codes import PROCEDURES, Procedures
from notecoder.code_systems.icd10cm.procedures.completion import Completer
from notecoder.code_systems.icd10cm.procedures.wording import best_name
from notecoder.code_systems.icd10cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_TABLE = read_table("procedures")
_VARIANTS = [(Procedures(codes), words, code) for codes, words, code in _TABLE["variants"]]
_BY_DIAGNOSIS = [
    (row["names"], Procedures(row["codes"]), by_codes(row["sites"]))
    for row in _TABLE["by_diagnosis"]
]
_COMPANIONS = [(Procedures(row["of"]), row) for row in _TABLE["companions"]]
_INTEGRAL = [(Procedures(step), Procedures(whole)) for step, whole in _TABLE["integral"].items()]
# An operation that was converted to open, and the inspection that its first attempt is coded as.
_ATTEMPTS = [
    (Procedures("0F[BT]40"), "0FJ44ZZ"),
    (Procedures("0[DU][BNT].0 0TT[01]0 07TP0"), "0WJG4ZZ"),
]
# "Status post" here is likely to mean this stay.
_THIS_STAY = [SECTION[s] for s in ("procedures", "discharge_diagnoses", "hospital_course")]
_HISTORIES = [SECTION["past_history"], SECTION["surgical_history"]]
_ONGOING = Procedures("5A1D 3E1M39")  # Dialysis goes on through the stay.
_MOTHERS = Procedures("1 4A[01]H 0U 0W8N 0KQM 3E0[EP] 3E0.3VJ 3E0R3B")
_BIRTH, _DELIVERY = CodeSet("Z38"), CodeSet("O00-O9A Z37")
_LEAST_EXACTNESS, _SURE = 0.8, 0.6
_DONE = r"underwent|performed|received|implanted|was (?:done|placed|given)"
_LONGEST_STAY_WEEKS = 8
_VARIANT_REACH = 10  # In words.


@rule(Step.ADMIT)
def earlier_procedures(sheet: Worksheet) -> None:
    """Those of an earlier stay, and those that only name a device or a stoma that is in place."""
    statuses = {word for s in sheet.accepted(STATUSES) for m in s.mentions for word in m.words}
    for procedure in sheet.listed(PROCEDURES):
        mentions = procedure.mentions
        if mentions[0].exactness < _LEAST_EXACTNESS or procedure.code in _ONGOING:
            continue
        is_status = procedure.score < _SURE and all(statuses.issuperset(m.words) for m in mentions)
        if all(_was_earlier(sheet, procedure, mention) for mention in mentions) or (
            is_status and not sheet.find(_DONE, procedure, reach=2)
        ):
            sheet.put_aside(procedure, "historical")


def _was_earlier(sheet: Worksheet, procedure: Suggestion, mention: Mention) -> bool:
    if sheet.recommends(procedure):  # The ranker has weighed the tense already.
        is_listed = mention.section in _HISTORIES
    else:
        is_listed = mention.is_past and mention.section not in _THIS_STAY
    return is_listed or (sheet.weeks_since(mention) or 0) > _LONGEST_STAY_WEEKS


@rule(Step.PRUNE)
def delivery_is_the_mothers(sheet: Worksheet) -> None:
    births, mothers = sheet.accepted(_BIRTH), sheet.accepted(_DELIVERY)
    if births and not (mothers and mothers[0].score > births[0].score):
        for procedure in sheet.named(_MOTHERS):
            sheet.put_aside(procedure, "other_record")


@rule(Step.SHARPEN)
def root_operation_from_detail(sheet: Worksheet) -> None:
    """A repair with mesh is a supplement, and a tear is repaired to its deepest layer."""
    for codes, words, code in _VARIANTS:
        for form in sheet.named(codes):
            if said := sheet.find(words, *form.current, reach=_VARIANT_REACH):
                detail = sheet.sentences.text(range(said.words[0], said.words[-1] + 1))
                why = f'With "{detail}", it is another operation.'
                sheet.replace([form], _as_listed(sheet, code), why)


@rule(Step.SHARPEN)
def operation_site_from_diagnosis(sheet: Worksheet) -> None:
    for names, codes, sites in _BY_DIAGNOSIS:
        for form in sheet.named(codes):
            if best_name(sheet, form.code, form.current)[0] not in names:
                continue
            reasons = {
                _as_listed(sheet, code): reason
                for diagnoses, code in sites
                for reason in sheet.accepted(diagnoses)[:1]
            }
            for code, reason in reasons.items():
                why = f"{reason.code} says where this was done."
                if form.code in reasons or len(reasons) > 1:
                    sheet.derive(code, [form], form.mentions, why)
                else:
                    sheet.replace([form], code, why)
            if len(reasons) > 1 and form.code not in reasons:
                sheet.overrule(form, "The diagnoses say that this was done elsewhere.")


def _as_listed(sheet: Worksheet, code: str) -> str:
    """Its stem if that is listed, so that one family is not suggested twice."""
    stem = sheet.labels.twins(code)[0]
    return stem if stem in sheet.suggestions else code


@rule(Step.SINGLE_OUT)
def one_operation_for_one_name(sheet: Worksheet) -> None:
    """As "nephrectomy" is within "partial nephrectomy". A name of two operations keeps both."""
    accepted = sheet.accepted(PROCEDURES)
    for part in reversed(accepted):
        for whole in accepted:
            if whole is not part and not whole.overruled and _is_named_within(sheet, part, whole):
                sheet.overrule(part, f"These words name {whole.code}.")
                break


def _is_named_within(sheet: Worksheet, part: Suggestion, whole: Suggestion) -> bool:
    if not all(any({*m.words} <= {*n.words} for n in whole.mentions) for m in part.mentions):
        return False
    operations = {part.code[2], whole.code[2]}
    are_rivals = part.code[0] == whole.code[0] and (len(operations) == 1 or operations == {*"BT"})
    name, _ = best_name(sheet, whole.code, whole.mentions)
    return are_rivals and name not in sheet.tables.procedure_names.get(part.code, {})


@rule(Step.ACCOMPANY)
def operations_with_two_codes(sheet: Worksheet) -> None:
    for operations, row in _COMPANIONS:
        for main in sheet.accepted(operations)[:1]:
            # Its own words may give its side, as for the vein that a bypass takes.
            said = [m for _, m in sheet.search(row["when"], main)] if "when" in row else []
            is_called_for = "when" not in row or said
            if not is_called_for or ("unless" in row and sheet.find(row["unless"], main)):
                continue
            for code in row["codes"].split():
                if not sheet.accepted(set(sheet.labels.twins(code))):
                    why = f"It is done with {main.code}, and has its own code."
                    sheet.derive(code, [main], main.mentions + said[:1], why)


@rule(Step.COMPLETE)
def procedure_axes(sheet: Worksheet) -> None:
    completer = Completer(sheet)
    # All are read before any is renamed, since one's full code may be another's stem.
    completed = [(stem, completer.codes(stem)) for stem in sheet.listed(PROCEDURES)]
    for stem, codes in completed:
        sheet.complete(stem, codes)


@rule(Step.COMPLETE)
def attempt_before_opening(sheet: Worksheet) -> None:
    for operations, inspection in _ATTEMPTS:
        for main in sheet.accepted(operations):
            if said := sheet.find(CONVERTED, main):
                why = "A laparoscopy that was converted to open is coded as an inspection."
                sheet.derive(inspection, [main], [said], why)
                return


@rule(Step.CHECK)
def integral_steps(sheet: Worksheet) -> None:
    """It follows completion, because a scope is integral only to what was done through it."""
    for steps, operations in _INTEGRAL:
        for step in sheet.accepted(steps):
            is_attempt = step.code[2:5:2] == "J4" and sheet.find(CONVERTED, step)
            if not is_attempt and (main := sheet.accepted(operations)):
                sheet.overrule(step, f"It is part of {main[0].code}, and not coded apart.")


@rule(Step.CHECK)
def side_is_never_guessed(sheet: Worksheet) -> None:
    """PCS has no value for a side that is not stated."""
    completer = Completer(sheet)
    for operation in filter(completer.lacks_a_side, sheet.accepted(PROCEDURES)):
        sheet.overrule(operation, "The code needs a side, and the note gives none.")
