"""ICD-9-CM conventions. Each rule is a function that edits the worksheet; order matters."""

from collections.abc import Callable

from app.coding.rules import (
    causes,
    childbirth,
    circulation,
    diabetes,
    general,
    history,
    neoplasms,
    pairs,
    sepsis,
)
from app.coding.sheet import Sheet

Rule = Callable[[Sheet], None]

RULES: tuple[Rule, ...] = (
    # Which mentions count.
    general.excluded_after_study,
    general.test_results_are_not_diagnoses,
    history.earlier_procedures,
    history.personal_history,
    neoplasms.metastatic_sites,
    general.one_code_for_one_mention,
    # Codes that others call for.
    general.acute_and_chronic,
    pairs.etiology_and_manifestation,
    pairs.infecting_organism,
    diabetes.diabetic_complications,
    childbirth.newborn,
    sepsis.sepsis,
    circulation.hypertensive_disease,
    circulation.infarction_age,
    history.late_effects_of_stroke,
    history.late_effects_of_injury,
    history.aftercare,
    neoplasms.stay_for_cancer_therapy,
    causes.poisoning,
    causes.adverse_effect,
    childbirth.conditions_in_pregnancy,
    childbirth.delivery,
    # Codes that others make needless.
    general.combination_codes,
    general.most_specific,
    general.explained_symptoms,
    general.approach_is_not_coded,
    causes.complication_needs_a_link,
    causes.external_cause_never_alone,
    # Fifth digits.
    diabetes.diabetes_type_and_control,
    diabetes.long_term_insulin,
    childbirth.episode_of_pregnancy,
)
