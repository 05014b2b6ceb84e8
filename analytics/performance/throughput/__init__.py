"""How fast training goes: by run, platform, version, size and placement."""

from fleetgauge.analytics.performance.throughput.comparison import RunComparison, compare_runs
from fleetgauge.analytics.performance.throughput.contrast import Contrast
from fleetgauge.analytics.performance.throughput.effects import Scaling, SpreadCost, VersionChange
from fleetgauge.analytics.performance.throughput.paces import Pace, paces
from fleetgauge.analytics.performance.throughput.report import ThroughputReport, throughput

__all__ = [
    "Contrast",
    "Pace",
    "RunComparison",
    "Scaling",
    "SpreadCost",
    "ThroughputReport",
    "VersionChange",
    "compare_runs",
    "paces",
    "throughput",
]
