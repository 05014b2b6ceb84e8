"""What the review calls each headline figure, and how it writes the figure and its change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.headline import RECENT_WEEKS
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.cells import Number

_WHOLE_CHANGE = partial(cells.signed, decimals=0)


@dataclass(frozen=True)
class Naming:
    label: str
    value: Callable[[float | None], Number] = cells.whole
    change: Callable[[float | None], Number] = _WHOLE_CHANGE


FIGURES = {
    "per_8k_per_day": Naming("Interruptions per 8K GPUs per day", cells.rate, cells.signed),
    "recent_per_8k_per_day": Naming(f"The same over {RECENT_WEEKS} weeks", cells.rate),
    "lasting_per_8k_per_day": Naming(
        "Lasting level of incidents, against that before", cells.rate, cells.signed
    ),
    "mtbi_gpu_hours": Naming("MTBI, in GPU-hours"),
    "interruptions": Naming("Interruptions"),
    "gpu_hours": Naming("GPU-hours"),
    "gpu_hours_lost": Naming("GPU-hours lost"),
    "availability": Naming("Availability", cells.percent, cells.points),
    "goodput": Naming("Goodput", cells.percent, cells.points),
    "targeted_goodput": Naming("Goodput of runs with a target", cells.percent, cells.points),
    "effective_tflops_per_gpu": Naming("Effective TFLOP/s per GPU"),
    "effective_tokens_per_gpu_s": Naming("Effective tokens/s per GPU"),
    "occupancy": Naming("Occupancy", cells.percent, cells.points),
    "class": Naming("Interruptions of class"),
    "owner": Naming("Interruptions with owner"),
}


def on_basis(review: Review, basis: str | None, title: str) -> str:
    """A title, with its basis where the week has more than one."""
    if len(review.this_week.by_basis) < 2 or basis is None:
        return title
    return f"{title} (GPUs {wording.BASES[basis]})"


def listed(names: list[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
