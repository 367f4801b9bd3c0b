"""A replay's results as a terminal summary, JSON, CSV or an HTML report."""
