"""Whether training runs as fast on the candidate, from like attempts on each version."""

from datetime import datetime

import numpy as np
import pandas as pd

from fleetgauge.analytics.firmware.results import Subject, Throughput
from fleetgauge.analytics.firmware.sequence import critical_t
from fleetgauge.analytics.like_for_like import fit_sides
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

# A job runs at its slowest node's pace, so one that spans both versions speaks for neither.
_ATTEMPTS = """
    with steps as (
        select attempt_id, tflops_per_gpu, coalesce(
            step_s,
            epoch(ended_at - started_at) / coalesce(steps, 1),
            epoch(lead(started_at) over in_order - started_at)
                / nullif(lead(step) over in_order - step, 0)
        ) as seconds
        from fct_training_events
        where event = 'step' and attempt_id is not null
            and started_at >= $since::timestamp
            and started_at < coalesce($to_day::timestamp, 'infinity')
        window in_order as (partition by attempt_id order by started_at)
    ),
    speeds as (
        select attempt_id,
            median(tflops_per_gpu) filter (tflops_per_gpu > 0) as tflops,
            coalesce(tflops, 1 / median(seconds) filter (seconds > 0)) as speed
        from steps
        group by attempt_id
    )
    select
        hash(attempts.cluster, coalesce(job_name, run_id), attempts.gpus, min(platform),
            min(software), tflops is null) as kind,
        min(attempts.started_at)::date as day,
        bool_and(is_candidate) as is_candidate,
        ln(speed) as log_speed
    from speeds
    inner join fct_job_attempts as attempts using (attempt_id)
    left join (
        select attempt_id, version as software
        from fct_attempt_versions where component = 'software'
    ) using (attempt_id)
    inner join fct_attempt_nodes as held using (attempt_id)
    left join dim_nodes as nodes on nodes.cluster = held.cluster and nodes.node = held.node
    left join version_spans($subject, $baseline, $candidate, $cluster) as spans
        on spans.cluster = held.cluster and spans.node = held.node
        and spans.started_at <= attempts.started_at
        and if(year(spans.ended_at) < 9999, seen_until, spans.ended_at) >= attempts.counted_until
    where speed is not null
    group by attempt_id, attempts.cluster, job_name, run_id, attempts.gpus, tflops, speed
    having count(is_candidate) = count(*) and count(distinct is_candidate) = 1
"""


def compare_throughput(
    warehouse: Warehouse, subject: Subject, scope: Scope, since: datetime | None, margin: float
) -> Throughput:
    period = {"cluster": scope.cluster, "since": since, "to_day": scope.to_day}
    return judge_side_by_side(warehouse.sql(_ATTEMPTS, subject.arguments | period), margin)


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
