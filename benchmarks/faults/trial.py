"""What the fault trials share."""

from dataclasses import dataclass

INSULT = "يا حمار"
MEGABYTE = 1_000_000


@dataclass(frozen=True)
class TrialResult:
    """A trial's figures, and whether they meet its target."""

    met: bool
    figures: str
