"""A stay in which she delivered: its outcome, its procedure, and the codes that it rules out."""

from notecoder.code_systems.icd10cm.code_sets import OBSTETRIC, CodeSet
from notecoder.code_systems.icd10cm.rules.gestation import delivery, weeks_pregnant
from notecoder.code_systems.icd10cm.rules.newborn import is_newborn
from notecoder.code_systems.icd10cm.rules.pregnancy import EARLY_LOSS, mothers_codes
from notecoder.code_systems.icd10cm.rules.siblings import merge, only
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.births import (
    CESAREAN,
    TERM_WEEKS,
    of_this_pregnancy,
    outcome_among,
)
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_BIRTHS = CodeSet("Z38")
_OUTCOMES, _BEFORE_LABOUR = CodeSet("Z37"), CodeSet("Z34 Z39 O47")
# The outcome if all were born alive, if some were, and if none was.
_OUTCOME_OF = {
    r"triplets?": ("Z37.51", "Z37.61", "Z37.7"),
    r"twins?": ("Z37.2", "Z37.3", "Z37.4"),
}
_OUTCOME_OF_ONE = ("Z37.0", "Z37.1", "Z37.1")
# The first that fits is how she delivered.
_WAYS = {
    r"vacuum (?:assist\w+|deliver\w+|extraction)|vavd": "10D07Z6",
    r"(?:low|outlet) forceps|forceps (?:assist\w+|deliver\w+)": "10D07Z3",
    r"vaginal (?:delivery|birth)|vbac|delivered vaginally|spontaneous (?:\w+ )?delivery": "10E0XZZ",
    rf"classical (?:{CESAREAN})": "10D00Z0",
    CESAREAN: "10D00Z1",
}
_UNAIDED = "10E0XZZ"
_PRETERM_LABOUR = CodeSet("O60")


def _deliveries(sheet: Worksheet) -> list[Suggestion]:
    codes = ("10E0", "10D00", "10D07")
    return [s for s in sheet.accepted() if s.code.startswith(codes)]


@rule(Step.LINK)
def outcome_of_delivery(sheet: Worksheet) -> None:
    signs = mothers_codes(sheet) + _deliveries(sheet) + sheet.accepted(_BIRTHS)
    if not signs or sheet.accepted(EARLY_LOSS) or is_newborn(sheet):
        return
    if not (said := delivery(sheet)):
        only(sheet, "", sheet.accepted(_OUTCOMES), "She did not deliver in this encounter.")
        return
    about = every_sentence(sheet)
    several = (codes for w, codes in _OUTCOME_OF.items() if of_this_pregnancy(sheet, w, about))
    outcome = outcome_among(sheet, next(several, _OUTCOME_OF_ONE), about)
    why = "Every delivery takes one code for its outcome."
    sheet.derive(outcome, [signs], [said], why)
    only(sheet, outcome, sheet.accepted(_OUTCOMES), why)
    only(sheet, "", sheet.accepted(_BEFORE_LABOUR), "She delivered in this stay.")


@rule(Step.LINK)
def preterm_labour_by_outcome(sheet: Worksheet) -> None:
    if (labours := sheet.accepted(_PRETERM_LABOUR)) and not is_newborn(sheet):
        weeks = weeks_pregnant(sheet)
        code = "O60.20X0" if weeks and weeks[0] >= TERM_WEEKS else "O60.10X0"
        code = code if sheet.accepted(_OUTCOMES) else "O60.00"
        merge(sheet, labours, code, "The code says whether the labour ended in a delivery.")


@rule(Step.LINK)
def delivery_is_a_procedure(sheet: Worksheet) -> None:
    outcome = sheet.accepted(_OUTCOMES)[:1]
    if not outcome or _deliveries(sheet) or is_newborn(sheet):
        return
    about = every_sentence(sheet)
    for words, code in _WAYS.items():
        if said := of_this_pregnancy(sheet, words, about):
            sheet.derive(code, outcome, [said], "A delivery is also a procedure.")
            return


@rule(Step.PRUNE)
def normal_delivery(sheet: Worksheet) -> None:
    outcome, normal = sheet.accepted({"Z37.0"}), sheet.accepted({"O80"})
    if not outcome and not normal:
        return
    ways, weeks = {s.code for s in _deliveries(sheet)}, weeks_pregnant(sheet)
    is_early = weeks and weeks[0] < TERM_WEEKS
    if is_early or ways - {_UNAIDED} or any(s.code != "O80" for s in sheet.accepted(OBSTETRIC)):
        only(sheet, "", normal, "It is only for a delivery at term with no complication.")
    elif outcome and ways:
        sheet.derive("O80", outcome, outcome[0].mentions, "A delivery with no complication is O80.")
