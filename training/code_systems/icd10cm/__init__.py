"""ICD-10-CM and ICD-10-PCS: their sources, data and default model."""
