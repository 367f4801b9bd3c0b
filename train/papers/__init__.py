"""Repeats each paper's main experiment on the open corpora: `python -m train.papers`."""
