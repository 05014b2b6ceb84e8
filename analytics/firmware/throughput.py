"""Whether training runs as fast on the candidate, from like attempts on each version."""

from datetime import datetime

import numpy as np
import pandas as pd

from fleetgauge.analytics.firmware.results import Subject, Throughput
from fleetgauge.analytics.firmware.sequence import critical_t
from fleetgauge.analytics.like_for_like import fit_sides
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse


def compare_throughput(
    warehouse: Warehouse, subject: Subject, scope: Scope, since: datetime | None, margin: float
) -> Throughput:
    period = {"cluster": scope.cluster, "since": since, "to_day": scope.to_day}
    query = "from version_speeds($since, $subject, $baseline, $candidate, $to_day, $cluster)"
    return judge_side_by_side(warehouse.sql(query, subject.arguments | period), margin)


def judge_side_by_side(attempts: pd.DataFrame, margin: float) -> Throughput:
    """Attempts that began on one `day` go first, as a change in the jobs' code moves both sides.

    Where they can't decide, all days together may show that speed holds, but not that it falls.
    """
    across_days = judge_throughput(attempts, margin)
    kinds_by_day = attempts.groupby(["kind", "day"]).ngroup()
    same_day = judge_throughput(attempts.assign(kind=kinds_by_day), margin)
    if same_day.low is None or (same_day.status, across_days.status) == ("undecided", "holds"):
        return across_days
    return same_day


def judge_throughput(attempts: pd.DataFrame, margin: float) -> Throughput:
    """Least squares of `log_speed` on `is_candidate` within each `kind`, valid at every look."""
    fit = fit_sides(attempts)
    if fit is None:
        return Throughput("unmeasured")
    ratio, counts = fit.ratio, fit.counts
    critical = critical_t(fit.information, fit.freedom)
    if np.isinf(critical):
        return Throughput("unmeasured" if ratio >= 1 - margin else "undecided", *counts, ratio)
    low, high = (float(np.exp(fit.slope + s * critical * fit.error)) for s in (-1, 1))
    if low >= 1 - margin:
        return Throughput("holds", *counts, ratio, low, high)
    falls = high < 1 and ratio < 1 - margin
    return Throughput("falls" if falls else "undecided", *counts, ratio, low, high)
