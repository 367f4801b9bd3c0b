"""Trials of what the bot withstands."""
