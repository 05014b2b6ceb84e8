"""Nodes that fail more often than their own time in service explains."""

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

FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Offender:
    cluster: str
    node: str
    faults: int
    expected_faults: float
    """At its peers' rate, over its own days in service."""
    days_in_service: float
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


def repeat_offenders(
    warehouse: Warehouse,
    scope: Scope | None = None,
    false_discovery_rate: float = FALSE_DISCOVERY_RATE,
) -> Offenders:
    """The repeat offenders of a period, by the macro `node_fault_scores`."""
    scores = warehouse.sql("from node_fault_scores(?, ?, ?)", (scope or Scope()).arguments)
    return find_offenders(scores, false_discovery_rate)


def find_offenders(scores: pd.DataFrame, false_discovery_rate: float) -> Offenders:
    """Each node's Poisson tail against its expected faults, under Benjamini and Hochberg's control.

    A node's own faults are part of its peers' rate, which errs towards flagging too few.
    """
    if not 0 < false_discovery_rate < 1:
        raise UsageError(f"--fdr is {false_discovery_rate}; give a share between 0 and 1.")
    faults, expected = scores["faults"].to_numpy(), scores["expected_faults"].to_numpy()
    found = []
    if faults.sum():
        q_values = stats.false_discovery_control(stats.poisson.sf(faults - 1, expected))
        # One fault is no repeat, however early it came.
        is_flagged = (q_values <= false_discovery_rate) & (faults > 1)
        shape = _usual_spread(faults, expected) if is_flagged.any() else 0
        flagged = scores.assign(q_value=q_values)[is_flagged]
        found = [_offender(row, shape) for row in flagged.to_dict("records")]
    found.sort(key=lambda each: (float(f"{each.q_value:.6g}"), -each.faults, each.node))
    return Offenders(found, len(scores), int(faults.sum()), false_discovery_rate)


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
        rate_ratio=float(ratio.mean()),
        low=float(low),
        high=float(high),
        q_value=row["q_value"],
        last_fault_at=row["last_fault_at"].to_pydatetime(),
        by_class=dict(Counter(row["failure_classes"]).most_common()),
    )
