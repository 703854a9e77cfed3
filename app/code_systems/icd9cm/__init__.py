"""ICD-9-CM."""
