"""A line of the speed table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    """A figure, what it is held against, and the bound on their ratio or on the figure itself."""

    measure: str
    unit: str
    ours: float
    beside: tuple[str, float] | None = None
    at_least: float = 0
    under: float = 0

    def __str__(self) -> str:
        result = self.ours / self.beside[1] if self.beside else self.ours
        unit = "×" if self.beside else self.unit
        cells = (
            self.measure,
            self._amount(self.ours),
            f"{self.beside[0]}: {self._amount(self.beside[1])}" if self.beside else "",
            f"{result:.2f}×" if self.beside else "",
            f"under {self.under:g}{unit}" if self.under else f"{self.at_least:g}{unit}",
            "yes" if (result < self.under if self.under else result >= self.at_least) else "**no**",
        )
        return f"| {' | '.join(cells)} |"

    def _amount(self, value: float) -> str:
        return f"{value:,.{0 if value >= 100 else 1}f}{self.unit}"
