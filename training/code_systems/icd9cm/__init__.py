"""How the ICD-9-CM model is built."""
