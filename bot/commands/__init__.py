"""Chat commands and buttons, written once against the core."""
