"""The one error that users are meant to read."""


class InputError(Exception):
    """Something the user gave is wrong. The message is one line with the cause and the fix."""
