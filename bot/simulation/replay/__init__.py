"""Turning an export's entries into messages, and running them through the judge."""
