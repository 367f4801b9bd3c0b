"""`rifq check`: verdicts on single messages."""
