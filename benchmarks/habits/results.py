"""One line of the benchmark's table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    habit: str
    measure: str
    """What is counted, such as "a placebo gets a verdict"."""
    value: float
    """A share."""
    fleets: int
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_met(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        too_low = self.at_least is not None and self.value < self.at_least
        return not (too_high or too_low)

    @property
    def goal(self) -> str:
        limits = {"at least": self.at_least, "at most": self.at_most}
        text = " and ".join(f"{name} {x:.0%}" for name, x in limits.items() if x is not None)
        return text if self.is_met else f"{text}: MISSED"

    @property
    def row(self) -> str:
        """In Markdown."""
        cells = [self.habit, self.measure, f"{self.fleets:,}", f"{self.value:.1%}", self.goal]
        return f"| {' | '.join(cells)} |"
