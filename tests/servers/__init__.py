"""Local servers that the real platform libraries talk to."""
