"""ICD-10-PCS: families of procedures, and how the text chooses each axis within one."""
