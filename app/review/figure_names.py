"""The figures that a review compares: those of `status`, and its own."""

from collections import ChainMap

from fleetgauge.analytics.review.headline import RECENT_WEEKS
from fleetgauge.app.document import cells
from fleetgauge.app.topics.reliability.figures import HEADLINE, Figure

_OWN = {
    "recent_per_8k_per_day": Figure(f"The same over {RECENT_WEEKS} weeks", cells.rate),
    "lasting_per_8k_per_day": Figure(
        "Lasting level of incidents, against that before", cells.rate, cells.signed
    ),
    "gpu_hours_lost": Figure("GPU-hours lost"),
    "goodput": Figure("Goodput", cells.percent, cells.points),
    "targeted_goodput": Figure("Goodput of runs with a target", cells.percent, cells.points),
    "effective_tflops_per_gpu": Figure("Effective TFLOP/s per GPU"),
    "effective_tokens_per_gpu_s": Figure("Effective tokens/s per GPU"),
    "occupancy": Figure("Occupancy", cells.percent, cells.points),
    "class": Figure("Interruptions of class"),
    "owner": Figure("Interruptions with owner"),
}
FIGURES = ChainMap(HEADLINE, _OWN)
