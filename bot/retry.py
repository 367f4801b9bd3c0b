"""How long to wait before trying again."""

FIRST_WAIT = 0.2


def backoff(attempts: int, longest: float) -> float:
    """Return a wait that doubles with each failed attempt, up to `longest` seconds."""
    return min(longest, FIRST_WAIT * 2.0 ** min(attempts, 30))
