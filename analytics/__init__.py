"""The analyses behind the commands. Each returns frozen dataclasses."""

from fleetgauge.analytics.capacity.occupancy import Occupancy, occupancy
from fleetgauge.analytics.causes.attribution import Interruption, interruptions, override
from fleetgauge.analytics.causes.timelines import Event, Story, explain
from fleetgauge.analytics.data_quality import (
    AttributionGaps,
    Finding,
    Question,
    attribution_gaps,
    findings,
    questions,
)
from fleetgauge.analytics.rates.reliability import (
    Downtime,
    Group,
    Note,
    Reliability,
    Status,
    dimensions,
    reliability_by,
    status,
)
from fleetgauge.analytics.rates.trends import nodes_down_over_time, rate_over_time
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.training.effective import (
    EffectiveThroughput,
    effective_throughput,
    effective_throughput_by,
)
from fleetgauge.analytics.training.ledger import (
    Goodput,
    Ledger,
    Loss,
    goodput,
    goodput_by,
    goodput_ledger,
)

__all__ = [
    "AttributionGaps",
    "Downtime",
    "EffectiveThroughput",
    "Event",
    "Finding",
    "Goodput",
    "Group",
    "Interruption",
    "Ledger",
    "Loss",
    "Note",
    "Occupancy",
    "Question",
    "Reliability",
    "Scope",
    "Status",
    "Story",
    "attribution_gaps",
    "dimensions",
    "effective_throughput",
    "effective_throughput_by",
    "explain",
    "findings",
    "goodput",
    "goodput_by",
    "goodput_ledger",
    "interruptions",
    "nodes_down_over_time",
    "occupancy",
    "override",
    "questions",
    "rate_over_time",
    "reliability_by",
    "status",
]
