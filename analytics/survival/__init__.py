"""How long hardware lasts. Importing this is cheap: lifelines loads with the first analysis."""

from fleetgauge.analytics.survival.nodes import node_hazard
from fleetgauge.analytics.survival.questions import scorecard, survival
from fleetgauge.analytics.survival.results import (
    Estimate,
    Lives,
    Score,
    Scorecard,
    Survival,
    Weibull,
)
from fleetgauge.analytics.survival.selection import Selection

__all__ = [
    "Estimate",
    "Lives",
    "Score",
    "Scorecard",
    "Selection",
    "Survival",
    "Weibull",
    "node_hazard",
    "scorecard",
    "survival",
]
