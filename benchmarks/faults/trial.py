"""What the fault trials share."""

from dataclasses import dataclass

# Each trial blocks this word, so that what an insult is owed does not depend on the model.
BLOCKED_WORD = "حمار"
INSULT = f"يا {BLOCKED_WORD}"
MEGABYTE = 1_000_000


@dataclass(frozen=True)
class TrialResult:
    """A trial's figures, and whether they meet its target."""

    met: bool
    figures: str
