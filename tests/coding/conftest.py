from tests.coding.fixtures import bundle, coder, recommended

__all__ = ["bundle", "coder", "recommended"]
