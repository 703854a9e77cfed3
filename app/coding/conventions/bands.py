"""Codes that each stand for a band of values."""

from bisect import bisect_right


def code_for(value: float, codes_from: dict[int, str]) -> str:
    """Each code is filed under the least value that takes it."""
    return list(codes_from.values())[bisect_right(list(codes_from), value) - 1]
