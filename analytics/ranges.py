"""Checks that an option lies in its range."""

from fleetgauge.warehouse import UsageError


def require_between(option: str, value: float | None, low: float, high: float) -> None:
    """None passes, as an option that was not given. NaN does not."""
    if value is not None and not low <= value <= high:
        shown = f"{value:,}"[:24] if isinstance(value, int) else f"{value:g}"
        raise UsageError(f"{option} is {shown}; give a number from {low:,.13g} to {high:,.13g}.")
