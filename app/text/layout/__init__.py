"""A note's headings, lists, tables and form questions, and what each of them governs."""

from notecoder.text.layout.page import Page, find_layout, read_page
from notecoder.text.layout.spans import Cell, Layout, Span

__all__ = ["Cell", "Layout", "Page", "Span", "find_layout", "read_page"]
