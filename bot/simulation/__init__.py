"""Replaying an exported chat through the live bot's judge, and showing what would have happened."""
