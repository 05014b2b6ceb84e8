"""Rollouts of firmware, drivers and other changes: the decision, the plan and the progress."""

from fleetgauge.analytics.firmware.caveats import staleness
from fleetgauge.analytics.firmware.comparison import compare, rate_ratio
from fleetgauge.analytics.firmware.fleet import Fleet, Rack, load_fleet
from fleetgauge.analytics.firmware.planning import (
    Canary,
    Wave,
    draw_waves,
    size_canary,
)
from fleetgauge.analytics.firmware.progress import Rollout, rollouts
from fleetgauge.analytics.firmware.results import (
    Boots,
    Comparison,
    Look,
    Ratio,
    Reach,
    Repeats,
    Subject,
    Throughput,
)
from fleetgauge.analytics.firmware.subjects import subjects

__all__ = [
    "Boots",
    "Canary",
    "Comparison",
    "Fleet",
    "Look",
    "Rack",
    "Ratio",
    "Reach",
    "Repeats",
    "Rollout",
    "Subject",
    "Throughput",
    "Wave",
    "compare",
    "draw_waves",
    "load_fleet",
    "rate_ratio",
    "rollouts",
    "size_canary",
    "staleness",
    "subjects",
]
