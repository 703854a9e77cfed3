"""Reads a format 1 manifest as format 2. The bundle's other files are the same in both.

Format 1 left unsaid what its one release had built in. Never change these values.
"""

from typing import Any

_CANDIDATE = """
    matched coverage whole_phrase phrase_weight one_word words_between clause_breaks implied_words
    clause_share exactness mean_relative_strength strongest_on_its_words best_relative_strength
    quality source:clinician source:title source:index source:inclusion source:table source:digits
    source:icd10 same_phrase_labels has_better_sourced_label has_partner uncertain historical
    sentence_length opens_sentence quality_in:none quality_in:discharge_diagnoses
    quality_in:admission_diagnoses quality_in:assessment quality_in:chief_complaint
    quality_in:present_illness quality_in:past_history quality_in:surgical_history
    quality_in:family_history quality_in:social_history quality_in:medications quality_in:allergies
    quality_in:review_of_systems quality_in:examination quality_in:results quality_in:procedures
    quality_in:procedure_description quality_in:hospital_course quality_in:plan
    quality_in:instructions plain_mentions total_quality current_quality certain_quality
    fills_clause fills_diagnosis_clause early_in_diagnoses late_in_note early_in_note also_denied
    network_logit network_chance network_lead_in_category network_lead_on_its_words
    network_logit_if_unmatched one_word_logit attends_to_diagnoses attends_to_history uses
    principal_share trait:0 trait:1 trait:2 trait:3 trait:4 trait:5 trait:6 trait:7 trait:8 trait:9
    trait:10 trait:11 trait:12 trait:13 trait:14 trait:15 trait:16 trait:17 trait:18 trait:19
    trait:20 trait:21 trait:22 trait:23 trait:24 trait:25 trait:26 trait:27 trait:28 trait:29
    trait:30 trait:31 trait:32 trait:33 trait:34 trait:35 age_log_ratio wrong_age_or_sex note_length
    outpatient note_has:discharge_diagnoses note_has:assessment note_has:procedures
    note_has:hospital_course note_has:procedure_description
"""
_TRACK_RECORD = "phrase word_before word_after label label_in_setting category"
_RIVALRY = """
    first_pass_logit first_pass_chance rival_on_its_words rival_on_all_its_words
    stronger_rival_on_its_words category_rival_on_its_words other_role_on_its_words same_category
    same_parent same_role partner coded_with coded_with_on_its_words excluded_by explained_by
    symptom_beside_disease share_of_its_words best_cooccurrence mean_cooccurrence first_pass_rank
    expected_codes
"""
_CODING = {
    "code_system": "icd9cm",
    "edition": "v32",
    "threshold": 0.4,
    "ranker_inputs": {
        "candidate": _CANDIDATE.split(),
        "track_record": _TRACK_RECORD.split(),
        "rivalry": _RIVALRY.split(),
    },
}


def as_format_2(manifest: dict[str, Any]) -> dict[str, Any]:
    coding = _CODING if manifest["task"] == "coding" else None
    return manifest | {"format_version": 2, "coding": coding}
