"""ICD-10's answers on a claim."""

from notecoder.coding.claim import Billing


class Icd10Billing(Billing):
    pass
