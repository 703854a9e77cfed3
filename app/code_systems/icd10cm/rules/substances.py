"""Substance use: one pattern for each substance, its state, and tobacco."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import first_called, forms_of, places, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_SUBSTANCES = [CodeSet(f"F1{digit}") for digit in "012345689"]
_USE, _ABUSE, _DEPENDENCE = "9", "1", "2"
_PATTERNS = {
    r"dependen\w+|addict\w*|alcoholism|(?:moderate|severe) (?:\w+ ){1,2}use disorder"
    r"|use disorder (?:moderate|severe)": _DEPENDENCE,
    r"abuse[rds]?|mild (?:\w+ ){1,2}use disorder|use disorder mild": _ABUSE,
}
_SEVERITIES = {"moderate|severe": _DEPENDENCE, "mild": _ABUSE}
# The endings that a state may have. Substances differ in which of them exist.
_STATES = {
    r"delirium tremens|dts|withdrawal (?:with )?delirium": ("31",),
    r"withdrawal (?:with )?(?:hallucin\w+|perceptual \w+)": ("32", "3"),
    r"uncomplicated (?:\w+ )?withdrawal|withdrawal uncomplicated": ("30", "3"),
    r"(?<!for )withdrawal(?! (?:assessment|protocol|precautions|prophylaxis|scale))": ("39", "3"),
    r"intoxication (?:with )?delirium": ("21",),
    r"uncomplicated (?:\w+ )?intoxication|intoxication uncomplicated": ("20",),
    r"intoxicat\w+": ("29",),
    r"remission": ("1",),
}
_TOBACCO, _FORMER = CodeSet("F17.200 F17.210 F17.220 F17.290 Z72.0"), "Z87.891"
_PRODUCTS = {
    r"(?<!e )(?<!electronic )cigarettes?|ppd|packs?": "F17.210",
    r"chew\w*|snuff|smokeless|dip": "F17.220",
    r"cigars?|pipe|vap(?:es|ing)|e cigarettes?": "F17.290",
}
_GAVE_UP = (
    r"(?:former|ex|previous|prior|reformed) (?:\w+ )?(?:smoker|tobacco|smoking)"
    r"|exsmoker|used to smoke"
    r"|(?:quit|stopped|gave up) (?:\w+ ){0,4}(?:ago|(?:19|20)\d\d)"
)
_STILL = r"current(?:ly)?|still|continues|smokes|resumed|relapsed|restarted|again"


@rule(Step.SHARPEN)
def pattern_of_substance_use(sheet: Worksheet) -> None:
    """Dependence outranks abuse, and abuse outranks use."""
    for substance in _SUBSTANCES:
        if not (forms := forms_of(sheet, substance)):
            continue
        likely = list(filter(sheet.recommends, forms)) or forms[:1]
        mentions = places(forms + sheet.named(substance))
        ranked = max((s.code[4] for s in likely), key=(_USE + _ABUSE + _DEPENDENCE).index)
        said = first_called(sheet, _PATTERNS, mentions, substance, 3)
        if not said and sheet.find("use disorder", *mentions, reach=2):
            said = first_called(sheet, _SEVERITIES, mentions, substance, 3)
        head = f"{forms[0].code[:4]}{said or ranked}"
        # Induced disorders, from 4 up, stand beside the state.
        endings = [s.code[5:] for s in likely if s.code[5] >= "4"]
        state = first_called(sheet, _STATES, mentions, substance)
        if state is None:
            state = tuple(sorted((s.code[5:] for s in likely if s.code[5] < "4"), reverse=True))
        billable = [e for e in state if sheet.labels.is_billable(head + e)][:1]
        endings += [e for e in billable if e != "0" or not endings]
        why = "A substance takes one pattern of use, the gravest that is stated, with its state."
        settle(sheet, forms, dict.fromkeys(head + e for e in endings or ["0"]), why)


@rule(Step.SHARPEN)
def tobacco_use(sheet: Worksheet) -> None:
    if not (forms := forms_of(sheet, _TOBACCO)):
        return
    former = sheet.accepted({_FORMER})
    is_current = sheet.find(_STILL, *forms)
    if not is_current and all(sheet.find(_GAVE_UP, m, reach=10) for m in forms[0].mentions):
        sheet.replace(forms, _FORMER, "Someone who has given up takes the history code.")
        return
    if is_current and former:
        sheet.overrule(former[0], "The patient still uses tobacco.")
    products = [code for words, code in _PRODUCTS.items() if sheet.find(words, *forms, reach=8)]
    if products and any(form.code != "Z72.0" for form in forms):
        settle(sheet, forms, products, "Nicotine dependence is coded by its product.")
