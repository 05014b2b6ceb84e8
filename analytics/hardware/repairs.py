"""How long repairs take, whether they are checked, and whether they hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, scope_parameters
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

PHASES = ("repair", "validation", "release", "total")
_CYCLES = f"from fct_repair_cycles where not is_planned and {in_scope('started_at')}"


@dataclass(frozen=True)
class Phase:
    """Kaplan-Meier quantiles. One is None where too many repairs are still open to say."""

    name: str
    finished: int
    still_open: int
    median_hours: float | None
    p90_hours: float | None


@dataclass(frozen=True)
class Proportion:
    """With its exact 95% interval. The share is None where there is nothing to count."""

    count: int
    of: int
    share: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Repairs:
    cycles: int
    phases: list[Phase]
    validated: Proportion
    quarantined: Proportion
    follow_up_days: float | None
    failed_again: Proportion
    failed_again_by_chance: float | None
    """What the fleet's rate of faults would give, had a repair no bearing on the next one."""
    failed_again_by: dict[str, Proportion]
    """For `validated`, `not validated`, and each class of the first fault."""


@cached_per_build
def repairs(warehouse: Warehouse, scope: Scope | None = None) -> Repairs:
    """The figures of the repair cycles that began in a period, from `fct_repair_cycles`."""
    scope = scope or Scope()
    cycles = warehouse.sql(_CYCLES, scope_parameters(scope))
    (fleet,) = warehouse.rows(
        "select sum(faults) / nullif(sum(days_in_service), 0) as faults_per_day "
        "from node_fault_scores(?, ?, ?, since_swap := false)",
        scope.arguments,
    )
    return summarise_repairs(cycles, fleet["faults_per_day"])


def summarise_repairs(cycles: pd.DataFrame, faults_per_node_day: float | None) -> Repairs:
    days = float(cycles["follow_up_days"].max()) if len(cycles) else None
    checks = cycles["was_validated"].map({True: "validated", False: "not validated"})
    groups = [*cycles.groupby(checks), *cycles.groupby("failure_class")]
    by_group = {str(name): proportion(group["failed_again"]) for name, group in groups}
    return Repairs(
        cycles=len(cycles),
        phases=[_phase(name, cycles) for name in PHASES],
        validated=proportion(cycles["was_validated"]),
        quarantined=proportion(cycles["was_quarantined"]),
        follow_up_days=days,
        failed_again=proportion(cycles["failed_again"]),
        failed_again_by_chance=(
            float(-np.expm1(-days * faults_per_node_day)) if days and faults_per_node_day else None
        ),
        failed_again_by={name: found for name, found in by_group.items() if found.of},
    )


def _phase(name: str, cycles: pd.DataFrame) -> Phase:
    timed = cycles.dropna(subset=f"{name}_hours")
    # Only the whole is timed while it runs: a sheet lists a repair once it is done.
    is_open = timed["is_open"].to_numpy(bool) & (name == "total")
    quantiles: list[float | None] = [None, None]
    if not is_open.all():
        hours = timed[f"{name}_hours"].to_numpy(float)
        curve = stats.ecdf(stats.CensoredData.right_censored(hours, is_open)).cdf
        reached = (curve.quantiles[curve.probabilities >= level - 1e-12] for level in (0.5, 0.9))
        quantiles = [float(times[0]) if len(times) else None for times in reached]
    return Phase(name, int((~is_open).sum()), int(is_open.sum()), *quantiles)


def proportion(outcomes: "pd.Series[bool]") -> Proportion:
    known = outcomes.dropna()
    count, of = int(known.sum()), len(known)
    if not of:
        return Proportion(0, 0, None, None, None)
    low, high = stats.binomtest(count, of).proportion_ci()
    return Proportion(count, of, count / of, float(low), float(high))
