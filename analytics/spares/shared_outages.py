"""Outages of a pod, a hall or a site: how often they come, and how much they take."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from fleetgauge.analytics.rates.level_changes import find_course
from fleetgauge.analytics.spares.history import Array, History, columns, count_at, lengths, steps
from fleetgauge.analytics.spares.mixtures import Mixture, pooled
from fleetgauge.analytics.spares.regime import Finding, findings_of
from fleetgauge.analytics.spares.repair_times import completed

_BAND = 1.02


@dataclass(frozen=True)
class SharedSummary:
    """The shared outages that a plan rests on, but for those of single domains."""

    incidents: int
    per_year: float
    most_nodes: int
    share_of_time: float
    """For which one was under way, with at least half of the nodes that it took still down."""
    blackouts: int
    """Those that took more than half of the fleet."""
    blackout_share: float


@dataclass(frozen=True)
class SharedOutages:
    """They come independently, and each takes a set number of GPUs, whatever the fleet's size."""

    gpus: Array
    """Each size that an outage had at some moment."""
    under_way: Array
    """The mean number of outages of that size under way at once, per GPU of the fleet."""
    evidence: float
    """How many like outages their downtime amounts to, which says how well it is known."""
    blackout_share: float
    """The share of time in which one held most of the fleet. No spares help then."""
    down_share: float
    """The mean share of the fleet that they all hold down."""
    summary: SharedSummary
    findings: tuple[Finding, ...] = ()

    @classmethod
    def fit(cls, history: History, spans: pd.DataFrame) -> Self | None:
        """`spans` are nodes or domains held down, with their `event`, `nodes` and `gpus`."""
        if spans.empty:
            return None
        began = spans.groupby("event")["start"].transform("min")
        counts = history.per_day(began[~spans["event"].duplicated()])
        exposure = history.daily_exposure()
        course = replace(find_course(counts, exposure), burst_from=None)
        levels = course.levels(counts, exposure)
        findings = tuple(findings_of(history, course, "shared_outages", counts, exposure))
        # Where none has come since they fell, the last one stays as a guide to their size.
        since = min(course.since, int(began.max()))
        present, spans = history.since(since), _completed(spans)[began >= since]
        due = levels[course.since :] @ exposure[course.since :]
        today = levels[-1] * exposure[course.since :].sum() / due if due else 1.0

        moments = _moments(spans, history)
        is_blackout = moments["gpus"] > moments["installed"] / 2
        local = moments[~is_blackout]
        by_size = local.groupby("gpus")["days"].sum()
        downtime = (local["gpus"] * local["days"]).groupby(local["event"]).sum().to_numpy(float)
        most = moments.groupby("event")["gpus"].transform("max")
        blackout_share = min(float(moments["days"][is_blackout].sum() * today / present.days), 1)
        lasting = moments["days"][moments["gpus"] >= most / 2].sum()
        incidents, gpu_days = spans["event"].nunique(), present.exposure("gpus") / today
        return cls(
            gpus=by_size.index.to_numpy(float),
            under_way=by_size.to_numpy(float) / gpu_days,
            evidence=float(downtime.sum() ** 2 / (downtime @ downtime)) if downtime.any() else 1,
            blackout_share=blackout_share,
            down_share=float((moments["gpus"] * moments["days"]).sum() / gpu_days),
            summary=SharedSummary(
                incidents=incidents,
                per_year=float(incidents * today / present.days * 365.25),
                most_nodes=int(moments["nodes"].max()) if len(moments) else 0,
                share_of_time=min(float(lasting / present.days), 1),
                blackouts=moments["event"][is_blackout].nunique(),
                blackout_share=blackout_share,
            ),
            findings=findings,
        )

    def with_repairs_times(self, factor: float) -> Self:
        return replace(
            self,
            under_way=self.under_way * factor,
            blackout_share=min(self.blackout_share * factor, 1),
            down_share=self.down_share * factor,
        )

    def down(self, unit_gpus: float, fleet_gpus: float) -> Mixture:
        """How many nodes or domains of a fleet they hold at once, outside blackouts.

        It is a compound Poisson count whose rate is gamma, summed by its Fourier transform. A fleet
        smaller than an outage still lies in one pod, and meets as many as that pod does.
        """
        means = self.under_way * np.maximum(fleet_gpus, self.gpus)
        sizes = np.round(self.gpus / unit_gpus).astype(int)
        if not means @ sizes:
            return Mixture.certain(0)
        mean = means @ sizes
        reach = mean + 12 * np.sqrt(means @ sizes**2) + 20 * mean / np.sqrt(self.evidence)
        length = 1 << int(reach + 6 * sizes.max()).bit_length()
        transform = np.fft.rfft(np.bincount(sizes, means, length))
        chances = np.fft.irfft((1 + (means.sum() - transform) / self.evidence) ** -self.evidence)
        return banded(np.arange(length), chances)


def banded(counts: Array, chances: Array) -> Mixture:
    """Small counts stay apart, and large ones within 2% of each other are pooled."""
    is_kept = chances > 1e-11
    bands = np.floor(np.log(counts[is_kept] + 1 / (_BAND - 1) / 1.5) / np.log(_BAND))
    weights, values = pooled(bands, chances[is_kept], counts[is_kept])
    return Mixture(values.round(), weights)


def _completed(spans: pd.DataFrame) -> pd.DataFrame:
    """An outage under way gets the remaining time of those that lasted as long, if any did."""
    seen, is_open = lengths(spans), spans["is_open"].to_numpy(bool)
    if not (seen[~is_open] > 0).any():
        return spans
    whole = pd.Series(completed(seen, is_open), spans.index).where(is_open)
    # Its nodes are taken to come back together, as they went down.
    return spans.assign(
        end=(spans["start"] + whole.groupby(spans["event"]).transform("mean")).where(
            is_open, spans["end"]
        )
    )


def _moments(spans: pd.DataFrame, history: History) -> pd.DataFrame:
    """A row for each stretch of `days` in which an `event` held the same `nodes` and `gpus`."""
    start, end, nodes, gpus = columns(spans, "start", "end", "nodes", "gpus")
    # Each event gets a stretch of time to itself, so that one sum counts the nodes of all.
    apart = end.max() + 1
    shift = pd.factorize(spans["event"])[0] * apart
    times, nodes_down = steps(start + shift, end + shift, nodes)
    _, gpus_down = steps(start + shift, end + shift, gpus)
    middles = (times[:-1] + times[1:]) / 2
    at = (middles % apart).clip(max=history.days - 1e-6)
    moments = pd.DataFrame(
        {
            "event": middles // apart,
            "days": np.diff(times),
            "nodes": nodes_down[:-1],
            "gpus": gpus_down[:-1].round(),
            "installed": count_at(at, *columns(history.installed, "start", "end", "gpus")),
        }
    )
    return moments[moments["nodes"] > 0]
