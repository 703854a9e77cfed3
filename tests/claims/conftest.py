from tests.coding.fixtures import bundle, coder, icd10_coder, recommended

__all__ = ["bundle", "coder", "icd10_coder", "recommended"]
