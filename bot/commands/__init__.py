"""Chat commands and buttons, written once for every platform."""
