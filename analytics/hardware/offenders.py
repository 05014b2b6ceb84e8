"""Nodes that fail more often than the hours that they worked explain."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, stats

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

FALSE_DISCOVERY_RATE = 0.05
# Until the records show otherwise, one repair in ten is taken not to hold.
_PRIOR_REPEATS, _PRIOR_FAULTS = 1, 10


@dataclass(frozen=True)
class Offender:
    cluster: str
    node: str
    faults: int
    expected_faults: float
    """At its peers' rate, over the hours that it worked."""
    days_in_service: float
    days_worked: float | None
    """None without job records."""
    rate_ratio: float
    """Its rate over its peers', drawn towards 1 by what is usual in the fleet."""
    low: float
    high: float
    q_value: float
    """The lowest false-discovery rate at which it is flagged."""
    last_fault_at: datetime
    by_class: dict[str, int]


@dataclass(frozen=True)
class Offenders:
    offenders: list[Offender]
    nodes: int
    faults: int
    false_discovery_rate: float


@cached_per_build
def repeat_offenders(
    warehouse: Warehouse,
    scope: Scope | None = None,
    false_discovery_rate: float = FALSE_DISCOVERY_RATE,
) -> Offenders:
    """The repeat offenders of a period, by the macro `node_fault_scores`."""
    scores = warehouse.sql("from node_fault_scores(?, ?, ?)", (scope or Scope()).arguments)
    return find_offenders(scores, false_discovery_rate)


def find_offenders(scores: pd.DataFrame, false_discovery_rate: float) -> Offenders:
    """Each node's chance of so many faults, under Benjamini and Hochberg's control.

    A node's own faults are part of its peers' rate, which errs towards flagging too few.
    """
    if not 0 < false_discovery_rate < 1:
        raise UsageError(f"--fdr is {false_discovery_rate}; give a share between 0 and 1.")
    faults, expected = scores["faults"].to_numpy(), scores["expected_faults"].to_numpy()
    found = []
    if faults.sum():
        q_values = _q_values(scores, false_discovery_rate)
        # One fault is no repeat, however early it came.
        is_flagged = (q_values <= false_discovery_rate) & (faults > 1)
        shape = _usual_spread(faults, expected) if is_flagged.any() else 0
        flagged = scores.assign(q_value=q_values)[is_flagged]
        found = [_offender(row, shape) for row in flagged.to_dict("records")]
    found.sort(key=lambda each: (float(f"{each.q_value:.6g}"), -each.faults, each.node))
    return Offenders(found, len(scores), int(faults.sum()), false_discovery_rate)


def _q_values(scores: pd.DataFrame, false_discovery_rate: float) -> np.ndarray:
    """Each node's q-value, allowing for repairs that don't hold.

    Such repairs give sound nodes runs of faults too. Their rate is estimated from the nodes that
    aren't flagged, again and again until that set is stable. Faults and separate episodes are each
    tested, at half the level.
    """
    faults, expected = scores["faults"].to_numpy(), scores["expected_faults"].to_numpy()
    q_values = stats.false_discovery_control(stats.poisson.sf(faults - 1, expected))
    if "episodes" not in scores:
        return np.asarray(q_values)
    episodes = scores["episodes"].to_numpy()
    by_episodes = stats.poisson.sf(episodes - 1, scores["expected_episodes"].to_numpy())
    is_flagged = (q_values <= false_discovery_rate) & (faults > 1)
    while is_flagged.any():
        by_faults = _tail_with_repeats(faults, expected, _repeat_chance(scores[~is_flagged]))
        p_values = np.minimum(2 * np.minimum(by_faults, by_episodes), 1)
        q_values = np.maximum(q_values, stats.false_discovery_control(p_values))
        if (q_values[is_flagged] <= false_discovery_rate).all():
            break
        is_flagged &= q_values <= false_discovery_rate
    return np.asarray(q_values)


def _repeat_chance(scores: pd.DataFrame) -> float:
    """That a fault is followed by another for want of a repair, and not by coincidence."""
    faults, by_chance = scores["faults"].sum(), scores["chance_repeats"].sum()
    repeats = max(faults - scores["episodes"].sum() - by_chance, 0)
    return float((repeats + _PRIOR_REPEATS) / (faults - by_chance + _PRIOR_FAULTS))


def _tail_with_repeats(faults: np.ndarray, expected: np.ndarray, chance: float) -> np.ndarray:
    """P(N >= faults) for a Poisson number of geometric runs with this mean: Polya and Aeppli's."""
    runs = expected * (1 - chance)
    tail = np.asarray(stats.poisson.sf(faults - 1, runs))
    for count in range(1, faults.max()):
        more = faults > count
        repeats_suffice = stats.nbinom.sf(faults[more] - count - 1, count, 1 - chance)
        tail[more] += stats.poisson.pmf(count, runs[more]) * repeats_suffice
    return tail


def _usual_spread(faults: np.ndarray, expected: np.ndarray) -> float:
    """The shape of a gamma with mean 1 over the nodes' rate ratios, by maximum likelihood."""
    counts, means = faults[expected > 0], expected[expected > 0]

    def misfit(log_shape: float) -> float:
        shape = np.exp(log_shape)
        return -float(stats.nbinom.logpmf(counts, shape, shape / (shape + means)).sum())

    return float(np.exp(optimize.minimize_scalar(misfit, bounds=(-6, 10), method="bounded").x))


def _offender(row: Mapping[Any, Any], shape: float) -> Offender:
    ratio = stats.gamma(shape + row["faults"], scale=1 / (shape + row["expected_faults"]))
    low, high = ratio.interval(0.95)
    return Offender(
        cluster=row["cluster"],
        node=row["node"],
        faults=row["faults"],
        expected_faults=row["expected_faults"],
        days_in_service=row["days_in_service"],
        days_worked=None if pd.isna(row.get("days_worked")) else row["days_worked"],
        rate_ratio=float(ratio.mean()),
        low=float(low),
        high=float(high),
        q_value=row["q_value"],
        last_fault_at=row["last_fault_at"].to_pydatetime(),
        by_class=dict(Counter(row["failure_classes"]).most_common()),
    )
