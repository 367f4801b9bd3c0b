"""What the readers of training data share."""

from pathlib import Path

from classifiers.tables import Column

DATA = Path(__file__).parent / "data"


def columns(*names: str) -> list[Column]:
    """Require exactly these headings."""
    return [Column(name, (name,), required=True) for name in names]
