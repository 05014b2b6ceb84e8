"""How much more or less often a fleet will fail than it has, as it grows older."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.survival import Weibull, node_hazard
from fleetgauge.warehouse import Warehouse

Cohort = tuple[float | None, float]
"""An age in days, or None where it is unknown, and a share of the fleet."""


@dataclass(frozen=True)
class Ageing:
    statement: str = "No node's age is known, so the rate of faults is held constant."
    fit: Weibull | None = None
    faults_per_day: float = 1.0
    """Of a node by the fit, on average over the days that the plan's rate was measured on."""
    cohorts: Sequence[Cohort] = ((None, 1.0),)
    """The fleet on the first day of the plan."""

    def rate_factor(self, cohorts: Sequence[Cohort], days: float) -> tuple[float, float]:
        """The rate over the next days as a multiple of the past's, and the error of its log."""
        if self.fit is None:
            return 1.0, 0.0
        factor = spread = 0.0
        # A rise that may be the calendar's would not spare the racks that are added.
        on_hand = [age for age, _ in cohorts[: len(self.cohorts)] if age is not None]
        youngest = min(on_hand, default=0) if self.fit.pattern == "rising" else 0
        for age, share in cohorts:
            if age is None:
                factor += share
                continue
            # A power law falls for ever, and early failures do not.
            start = min(age, max(self.fit.oldest_days - days, 0)) if self.fit.shape < 1 else age
            start = max(start, youngest)
            faults = self.fit.expected_failures(start, start + days)
            part = share * faults.value / days / self.faults_per_day
            factor += part
            spread += part * math.log(faults.high / faults.value) / 1.96 if part else 0
        return factor, spread / factor if factor else 0.0


def load_ageing(
    warehouse: Warehouse | None,
    start: date,
    scope: Scope,
    platform: str,
    measured: tuple[date, date] | None = None,
) -> Ageing:
    """From the platform's nodes or, where it has none, from all.

    Ageing is carried on, and so is a steady rise that may be wear. A step in the calendar is not.
    `measured` is the period whose rate the plan starts from, if that isn't the whole history.
    """
    if warehouse is None:
        return Ageing()
    query = (
        "select greatest($start::date - in_service_from::date, 0) as age, platform, "
        "in_service_from is null as is_unknown, sum(gpus) as gpus from dim_nodes "
        "where gpus > 0 and coalesce(in_service_to > $start::date, true) "
        "and coalesce(cluster = $cluster::varchar, true) group by all order by all"
    )
    rows = warehouse.rows(query, {"start": start, "cluster": scope.cluster})
    own = [row for row in rows if (row["platform"] or "").lower() == platform]
    rows = own or rows
    if all(row["is_unknown"] for row in rows):
        return Ageing()
    hazard = node_hazard(warehouse, scope, own[0]["platform"] if own else None)
    fit = hazard.fit
    is_ageing = fit and fit.pattern in ("infant_mortality", "wear_out")
    if not (fit and (is_ageing or (fit.pattern == "rising" and fit.is_steady))):
        return Ageing(f"{hazard.statement} The rate of faults is held constant.")
    total = sum(row["gpus"] for row in rows)
    cohorts = [(None if r["is_unknown"] else r["age"], r["gpus"] / total) for r in rows]
    rate = hazard.faults / hazard.node_days
    if measured:
        rate = _fitted_rate(fit, cohorts, *((start - day).days for day in measured)) or rate
    ages = "The racks on hand have the ages of the inventory's nodes."
    if not is_ageing:
        ages = "The rise is steady, so it is carried on for all racks."
    elif not own and all(row["platform"] for row in rows):
        # Racks of a platform that the fleet lacks have not outlived its early failures.
        cohorts, ages = [(0, 1.0)], f"The inventory has no {platform}, so the racks start new."
    return Ageing(f"{hazard.statement} {ages}", fit, rate, cohorts)


def _fitted_rate(fit: Weibull, cohorts: Sequence[Cohort], from_ago: int, to_ago: int) -> float:
    """Faults per node and day, between so many days ago."""
    spans = [(max(age - from_ago, 0), max(age - to_ago, 0), part) for age, part in cohorts if age]
    faults = sum(part * fit.expected_failures(first, last).value for first, last, part in spans)
    days = sum(part * (last - first) for first, last, part in spans)
    return faults / days if days else 0.0
