"""Carries out what the bot owes: each group apart, and each task until it is settled."""
