"""The one judge, which every part that gives a verdict on a message calls."""
