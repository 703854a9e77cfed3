"""ICD-9-CM conventions. Every `@rule` in one of these modules runs."""
