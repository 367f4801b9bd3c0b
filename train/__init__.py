"""Corpora, recipes, evaluation and export."""
