"""ICD-10-CM, with ICD-10-PCS for inpatient procedures."""
