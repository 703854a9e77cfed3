"""Trains the thought model: sparse codes, n-grams and sentence vectors into SVMs."""
