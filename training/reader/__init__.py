"""Trains the reader on texts whose mentions are marked."""
