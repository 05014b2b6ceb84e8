"""The ranges that a planner's inputs must lie in."""

from fleetgauge.analytics.ranges import require_between

MOST_GPUS = 10_000_000
MOST_JOBS = 64
DEFAULT_TARGET = 0.99


def checked_target(value: float | None, option: str = "--target") -> float:
    require_between(option, value, 0.01, 0.9999)
    return DEFAULT_TARGET if value is None else value
