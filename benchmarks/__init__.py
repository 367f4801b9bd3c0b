"""Measurements of accuracy and speed, beside the peer's."""
