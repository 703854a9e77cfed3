"""ICD-9-CM conventions. Each rule is a function that edits the worksheet; order matters."""

from notecoder.code_systems.icd9cm.rules import (
    causes,
    childbirth,
    circulation,
    diabetes,
    general,
    history,
    measurements,
    neoplasms,
    pairs,
    procedures,
    sepsis,
)
from notecoder.coding.code_system import Rule

RULES: tuple[Rule, ...] = (
    # Which mentions count.
    general.excluded_after_study,
    general.results_are_not_diagnoses,
    procedures.earlier_procedures,
    general.sex_specific_codes,
    history.personal_history,
    history.chronic_disease_is_current,
    neoplasms.metastatic_sites,
    general.one_code_for_one_mention,
    # Codes that others call for.
    general.acute_and_chronic,
    pairs.etiology_and_manifestation,
    pairs.infecting_organism,
    pairs.use_additional_code,
    measurements.body_mass_index,
    procedures.hours_of_ventilation,
    procedures.code_also,
    diabetes.diabetic_complications,
    childbirth.perinatal_codes,
    childbirth.type_of_birth,
    sepsis.sepsis,
    circulation.hypertensive_disease,
    circulation.infarction_age,
    history.late_effects_of_stroke,
    history.late_effects_of_injury,
    history.aftercare,
    neoplasms.stay_for_cancer_therapy,
    causes.poisoning,
    causes.adverse_effect,
    causes.complications_of_care,
    childbirth.conditions_in_pregnancy,
    childbirth.delivery,
    # Codes that others make needless.
    general.combination_codes,
    general.most_specific,
    general.explained_symptoms,
    procedures.approach_is_not_coded,
    causes.circumstance_must_be_stated,
    causes.external_cause_never_alone,
)
FIFTH_DIGITS: tuple[Rule, ...] = (
    diabetes.diabetes_type_and_control,
    diabetes.long_term_insulin,
    childbirth.episode_of_pregnancy,
)
