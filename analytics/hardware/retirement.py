"""Which memory warnings are worth a part, judged at each moment by what was known by then."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from fleetgauge.analytics.hardware.repairs import Proportion, proportion
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, scope_parameters
from fleetgauge.warehouse import Warehouse

CONFIDENCE = 0.9
_WARNINGS = """
    select findings.*, gpus as node_gpus
    from fct_memory_findings as findings left join dim_nodes using (cluster, node)
    where kind = 'warning'
"""


@dataclass(frozen=True)
class Backtest:
    """Had every decision to retire been followed. None is "not known"."""

    horizon_days: int
    parts_pulled: int
    """Those whose horizon has passed. All figures but recall are over these."""
    parts_unscored: int
    """Pulled too lately to tell, or swapped anyway before they could fail."""
    precision: Proportion
    recall: Proportion
    median_lead_days: float | None
    shortest_lead_days: float | None
    gpu_hours_saved: float | None
    gpu_hours_swapping: float | None
    net_gpu_hours_per_part: float | None


def is_scored(warnings: pd.DataFrame) -> pd.Series:
    return warnings["is_settled"] & warnings["outcome"].isin(("failed", "survived"))


def decide(warnings: pd.DataFrame, min_precision: float) -> pd.DataFrame:
    """Add `precedents`, `precedents_failed` and `retires` to warnings of `fct_memory_findings`.

    A precedent has the same memory and signature, and its horizon had passed when this one was
    raised. Counting a fault any sooner would favour faults over survivals.
    """
    warnings = warnings.reset_index(drop=True)
    counts, failures = np.zeros((2, len(warnings)), dtype=int)
    for _, alike in warnings.groupby(["memory", "signature"]):
        past = alike[is_scored(alike)].sort_values("due_at")
        known = past["due_at"].searchsorted(alike["raised_at"], side="right")
        counts[alike.index] = known
        failures[alike.index] = np.append(0, (past["outcome"] == "failed").cumsum())[known]
    # Clopper and Pearson's one-sided lower limit.
    least = stats.beta.ppf(1 - CONFIDENCE, np.maximum(failures, 1), counts - failures + 1)
    retires = np.where(failures > 0, least, 0) >= min_precision
    return warnings.assign(precedents=counts, precedents_failed=failures, retires=retires)


def decisions(warehouse: Warehouse) -> pd.DataFrame:
    """Every warning, decided. All clusters' precedents count, whichever is asked about."""
    settings = warehouse.workspace.settings().metrics
    return decide(warehouse.sql(_WARNINGS), settings.memory_min_precision)


def memory_faults(warehouse: Warehouse, scope: Scope) -> pd.DataFrame:
    query = f"select *, {in_scope('started_at')} as is_in_scope from memory_faults()"
    return warehouse.sql(query, scope_parameters(scope))


def backtest(
    decided: pd.DataFrame, faults: pd.DataFrame, scope: Scope, horizon_days: int, swap_hours: float
) -> Backtest:
    """Score `decide` against `memory_faults`. A part is pulled once, and a fault prevented once."""
    pulls = decided[decided["retires"]].sort_values(["raised_at", "part", "signature"])
    pulls = pulls.drop_duplicates(["cluster", "part"])
    due = faults[faults["is_in_scope"]]
    recall = proportion(due["fault_id"].isin(pulls["fault_id"].dropna()))
    is_hit = pulls["fault_id"].notna() & ~pulls["fault_id"].duplicated()
    pulls = within(pulls.assign(is_hit=is_hit), scope)
    scored = pulls[is_scored(pulls)]
    hits = scored[scored["is_hit"]]
    lead_days = pd.to_timedelta(hits["failed_at"] - hits["raised_at"]).dt.total_seconds() / 86400
    saved = _total(faults.loc[faults["fault_id"].isin(hits["fault_id"]), "gpu_hours_lost"])
    swapping = _total(scored["node_gpus"] * swap_hours)
    is_priced = saved is not None and swapping is not None and len(scored) > 0
    return Backtest(
        horizon_days=horizon_days,
        parts_pulled=len(scored),
        parts_unscored=len(pulls) - len(scored),
        precision=proportion(scored["is_hit"]),
        recall=recall,
        median_lead_days=float(lead_days.median()) if len(hits) else None,
        shortest_lead_days=float(lead_days.min()) if len(hits) else None,
        gpu_hours_saved=saved,
        gpu_hours_swapping=swapping,
        net_gpu_hours_per_part=((saved or 0) - (swapping or 0)) / len(scored)
        if is_priced
        else None,
    )


def within(warnings: pd.DataFrame, scope: Scope) -> pd.DataFrame:
    """Those raised in the scope's cluster and period."""
    if scope.cluster is not None:
        warnings = warnings[warnings["cluster"] == scope.cluster]
    if scope.from_day:
        warnings = warnings[warnings["raised_at"].dt.date >= scope.from_day]
    if scope.to_day:
        warnings = warnings[warnings["raised_at"].dt.date < scope.to_day]
    return warnings


def _total(values: pd.Series) -> float | None:
    return None if values.isna().any() else float(values.sum())
