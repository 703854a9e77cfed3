"""Whole stays, and checks of a claim."""
