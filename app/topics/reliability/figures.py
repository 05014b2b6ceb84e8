"""The headline figures of `status`, the Overview and the weekly review.

An entry of HEADLINE puts a field of `analytics.Reliability` in all three.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from fleetgauge.analytics import Downtime, EffectiveThroughput, Goodput, Reliability
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Fact, Target
from fleetgauge.app.topics.goodput import effective, sentences

_WHOLE_CHANGE = partial(cells.signed, decimals=0)


@dataclass(frozen=True)
class Figure:
    label: str
    write: cells.Write = cells.whole
    write_change: cells.Write = _WHOLE_CHANGE
    describe: Callable[[Fact, Reliability], Fact | None] | None = None
    """Adds to the bare figure its interval, its target or a tile. Returns None to leave it out."""
    long_label: str = ""
    """For a table or a sentence, where no unit stands beside the figure."""

    @property
    def full_label(self) -> str:
        return self.long_label or self.label

    def fact(self, value: float | None, found: Reliability) -> Fact | None:
        bare = Fact(self.label, self.write(value).text)
        return self.describe(bare, found) if self.describe else bare


def _gpu_hours(fact: Fact, found: Reliability) -> Fact:
    return replace(fact, unit=wording.BASES[found.basis])


def _watched(fact: Fact, found: Reliability) -> Fact | None:
    if found.watched_share is None or found.watched_share == 1:
        return None
    text = f"{wording.percent(min(found.watched_share, 0.999), 1)} of GPU-hours had fault records"
    if found.left_out_gpu_hours:
        text += f"; {wording.whole(found.left_out_gpu_hours)} without are left out"
    if found.left_out_interruptions:
        text += f", with {wording.counted(found.left_out_interruptions, 'interruption')}"
    return replace(fact, text=text)


def _interruptions(fact: Fact, found: Reliability) -> Fact:
    more = found.unexplained_failures
    return replace(fact, tile=fact.text, detail=f"and {wording.unexplained(more)}" if more else "")


def _incidents(fact: Fact, found: Reliability) -> Fact:
    if found.gpu_hours_per_incident is None:
        return fact
    limits = found.gpu_hours_per_incident_low, found.gpu_hours_per_incident_high
    return replace(
        fact,
        text=f"{fact.text}, one every {wording.whole(found.gpu_hours_per_incident)} GPU-hours",
        detail=f"95%: {cells.span(cells.whole, *limits).text}",
    )


def _mtbi(fact: Fact, found: Reliability) -> Fact:
    target = found.target_mtbi_gpu_hours
    return replace(
        fact,
        tile=fact.text,
        unit="GPU-hours" if found.mtbi_gpu_hours else "",
        detail=f"95%: {cells.span(cells.whole, found.mtbi_low, found.mtbi_high).text}",
        target=Target(wording.whole(target), _gap(found, found.mtbi_gpu_hours, target, ",.0f")),
        meaning="Mean time between interruptions: GPU-hours ÷ interruptions.",
    )


def _mtbi_at_worst(fact: Fact, found: Reliability) -> Fact | None:
    if not (stops := round(found.hidden_stops)):
        return None
    hidden = wording.counted(stops, "stop")
    return replace(fact, text=f"{fact.text} GPU-hours, with the {hidden} that can't be judged")


def _rate(fact: Fact, found: Reliability) -> Fact:
    rate, target = found.per_8k_per_day, found.target_per_8k_per_day
    fact = replace(
        fact,
        tile=fact.text,
        target=Target(f"{target:g}", _gap(found, rate, target, ".2f"), is_higher_better=False),
        meaning="The interruptions that a job on 8,192 GPUs would meet in a day.",
    )
    if found.gpu_hours and rate is None:
        return replace(fact, detail="too little to tell")
    limits = cells.span(cells.rate, found.per_8k_low, found.per_8k_high)
    return replace(fact, detail=f"95%: {limits.text}")


def _availability(fact: Fact, found: Reliability) -> Fact:
    fact = replace(fact, tile=fact.text, meaning="The share of installed GPU-hours in service.")
    if found.availability is None:
        return replace(fact, detail="it needs an inventory, and fault records with their ends")
    if (target := found.target_availability) is None:
        return fact
    return replace(fact, target=Target(f"{target:.2%}", f"{found.availability - target:+.2%}"))


def _gap(found: Reliability, value: float | None, target: float, spec: str) -> str | None:
    """A tile colours the gap, which is a verdict too."""
    return None if value is None or found.verdict == "unknown" else f"{value - target:+{spec}}"


HEADLINE = {
    "gpu_hours": Figure("GPU-hours", describe=_gpu_hours),
    "watched_share": Figure(
        "Watched", cells.percent, cells.points, _watched, "Share of GPU-hours with fault records"
    ),
    "interruptions": Figure("Interruptions", describe=_interruptions),
    "incidents": Figure("Incidents", describe=_incidents),
    "mtbi_gpu_hours": Figure("MTBI", describe=_mtbi, long_label="MTBI, in GPU-hours"),
    "mtbi_at_least": Figure("MTBI at worst", describe=_mtbi_at_worst),
    "per_8k_per_day": Figure(
        "Per 8K GPUs per day", cells.rate, cells.signed, _rate, "Interruptions per 8K GPUs per day"
    ),
    "availability": Figure("Availability", cells.percent, cells.points, _availability),
}


def rate_facts(found: Reliability) -> list[Fact]:
    facts = (figure.fact(getattr(found, name), found) for name, figure in HEADLINE.items())
    return [
        Fact("Clusters", ", ".join(found.clusters)),
        Fact("Observed", wording.window(found)),
        *filter(None, facts),
    ]


def goodput_facts(found: Goodput, throughput: EffectiveThroughput | None) -> list[Fact]:
    low, high = found.goodput_low, found.goodput_high
    # A tile has room for a range only in whole points, so those are rounded outwards.
    tile = f"{math.floor(100 * low)}\N{EN DASH}{min(math.ceil(100 * high), 100)}%"
    if wording.percent(low, 1) == wording.percent(high, 1):
        tile = wording.percent(low, 1)
    meaning = "The share of GPU time that advanced training."
    return [
        Fact(
            "Goodput", sentences.figure(found), sentences.method(found), tile=tile, meaning=meaning
        ),
        Fact("Effective throughput", effective.summary(throughput)),
    ]


def downtime_facts(found: Downtime) -> list[Fact]:
    faults = f"{found.faults:,} on {wording.counted(found.nodes_with_faults, 'node')}"
    if found.zero_length_faults:
        faults += f" ({found.zero_length_faults:,} of zero length)"
    outages = f"{found.outages:,}"
    if found.planned_outages:
        outages += f" ({found.planned_outages:,} planned)"
    if found.node_days_down is not None:
        outages += f", {found.node_days_down:,.2f} node-days down"
    down = f"{wording.UNKNOWN}: it needs an inventory, and the end of each outage"
    if found.nodes_down_share is not None:
        down = (
            f"{wording.percent(found.nodes_down_share)} on average, {found.nodes_down_p99:,} at "
            f"the 99th percentile of time, {found.nodes_down_max:,} at most"
        )
    return [Fact("Faults", faults), Fact("Outages", outages), Fact("Nodes down", down)]
