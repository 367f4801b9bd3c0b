"""What a replay adds up to: totals, incidents, accuracy and a tuned threshold."""
