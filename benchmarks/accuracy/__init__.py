"""Measures a model's accuracy: `python -m benchmarks.accuracy`."""
