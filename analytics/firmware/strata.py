"""Loads GPU-hours and events by day, stratum, unit and version."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd

from fleetgauge.analytics.firmware.estimator import Exposure, Integers
from fleetgauge.analytics.firmware.history import fault_level, racks_differ
from fleetgauge.analytics.firmware.results import Subject, Tally
from fleetgauge.analytics.firmware.sequence import Floats
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

FEWEST_RACKS = 10
_BEFORE = timedelta(days=90)
# Pooling independent units leaves the variance as it is, and bounds the rows of a large fleet.
_MOST_UNITS = 8192
# Less is what rounding leaves when an outage is taken from the hours installed.
_NO_HOURS = 1e-6

_HISTORY = "fault_history($subject, $baseline, $candidate, $cluster, $from_day, $history_days)"
_ROWS = f"""
    with history as materialized (
        select *, early_faults + late_faults as node_faults,
            if(rack is null, 0, sum(node_faults) over (partition by cluster, rack))::bigint
                as rack_faults
        from {_HISTORY}
    ),
    spans as materialized (from version_spans($subject, $baseline, $candidate, $cluster)),
    placed as (
        select distinct history.*, is_candidate,
            coalesce(nullif(device, node), rack, node) as place
        from spans
        inner join history using (cluster, node)
        where started_at < coalesce($to_day::timestamp, 'infinity') and ended_at > $since
    ),
    counted as (
        select *, count(distinct (cluster, place)) over (partition by is_candidate) as places,
            bool_or(is_candidate) over (partition by cluster, node) as is_upgraded
        from placed
    ),
    units as (
        select *, dense_rank() over (order by cluster, if(places < {FEWEST_RACKS}, node, place))
            % {_MOST_UNITS} as unit
        from counted
    ),
    peers as materialized (
        select cluster, node, platform, cohort, node_faults, is_candidate, is_upgraded, places,
            if($by_rack, rack_faults, 0) as counted_rack_faults, rollout_at, unit,
            dense_rank() over (order by cluster, platform, cohort, node_faults, is_candidate,
                is_upgraded, counted_rack_faults, unit)::int as label
        from units
    ),
    labelled as (
        select cluster, node, started_at, ended_at, label
        from spans inner join peers using (cluster, node, is_candidate)
    ),
    days as (
        select label, day, measure, failure_class, sum(amount) as amount,
            min(started_at) as first_at, max(ended_at) as last_at
        from ledger_of('labelled', $since, $to_day, $cluster)
        group by all
    ),
    totals as (
        select cluster, platform, cohort, node_faults, is_candidate, is_upgraded, places,
            counted_rack_faults as rack_faults,
            if(day >= rollout_at::date, day, null) as day,
            if(day >= rollout_at::date, unit, null) as unit,
            measure, failure_class, sum(amount) as amount,
            min(first_at) as first_at, max(last_at) as last_at
        from days inner join (select distinct * exclude (node) from peers) using (label)
        group by all
    )
    select * exclude (first_at, last_at),
        -- One version in the morning and the other in the afternoon is before and after.
        coalesce(
            day is not null
            and min(first_at) filter (is_candidate) over of_day
                < max(last_at) filter (not is_candidate) over of_day
            and min(first_at) filter (not is_candidate) over of_day
                < max(last_at) filter (is_candidate) over of_day,
            false
        ) as is_side_by_side
    from totals
    window of_day as (partition by cluster, platform, day)
"""


@dataclass(frozen=True)
class Strata:
    rows: pd.DataFrame
    """Those of days on which the versions ran side by side, in the order of `exposure`."""
    exposure: Exposure
    first_day: date | None
    before_and_after: Tally
    clusters: list[str]
    rollout_at: datetime | None
    since: datetime | None
    """Where "before" begins, for the naive figure and for throughput."""
    history_days: float
    """The shortest history that any platform has."""
    stratified_by: list[str]
    fewest_racks: int | None

    def events(self, measure: str, failure_class: str | None = None) -> Floats:
        chosen = self.rows["measure"] == measure
        if failure_class:
            chosen &= self.rows["failure_class"] == failure_class
        return np.where(chosen, self.rows["amount"], 0.0)


def load_strata(warehouse: Warehouse, subject: Subject, scope: Scope, history_days: int) -> Strata:
    parameters = subject.arguments | {
        "cluster": scope.cluster,
        "from_day": scope.from_day,
        "history_days": history_days,
    }
    nodes = warehouse.sql(f"from {_HISTORY}", parameters)
    by_rack = _racks_differ(nodes.dropna(subset="rack"))
    rollout_at = None if nodes.empty else nodes["rollout_at"].min().to_pydatetime()
    since = rollout_at - _BEFORE if rollout_at else None
    parameters |= {"by_rack": by_rack, "since": since, "to_day": scope.to_day}
    everything = warehouse.sql(_ROWS, parameters)
    is_hours = everything["measure"] == "gpu_hours"
    everything = everything[~is_hours | (everything["amount"] > _NO_HOURS)]

    rows = everything[everything["is_side_by_side"]]
    rows = rows.assign(
        node_level=fault_level(rows["node_faults"]), rack_level=fault_level(rows["rack_faults"])
    )
    first_day = rows["day"].min()
    exposure = Exposure(
        day=(rows["day"] - first_day).dt.days.to_numpy(np.int64),
        stratum=_codes(rows, "cluster", "platform", "cohort", "node_level", "rack_level"),
        unit=_codes(rows, "unit"),
        is_candidate=rows["is_candidate"].to_numpy(bool),
        gpu_hours=np.where(rows["measure"] == "gpu_hours", rows["amount"], 0.0),
    )
    lengths = (nodes["rollout_at"] - nodes["history_from"]).dt.total_seconds() / 86_400
    return Strata(
        rows,
        exposure,
        first_day=None if rows.empty else first_day.date(),
        before_and_after=_tally(everything[everything["is_upgraded"]]),
        clusters=sorted(nodes["cluster"].unique()),
        rollout_at=rollout_at,
        since=since,
        history_days=0 if nodes.empty else float(lengths.min()),
        stratified_by=["day", "cluster", "platform", "age", "node_faults"]
        + ["rack_faults"] * by_rack,
        fewest_racks=None if rows.empty else int(rows["places"].min()),
    )


def _racks_differ(nodes: pd.DataFrame) -> bool:
    halves = (nodes[half].to_numpy(float) for half in ("early_faults", "late_faults"))
    peers = _codes(nodes, "cluster", "platform", "cohort")
    return racks_differ(_codes(nodes, "cluster", "rack"), peers, *halves)


def _codes(frame: pd.DataFrame, *columns: str) -> Integers:
    return np.asarray(frame.groupby(list(columns), dropna=False).ngroup(), dtype=np.int64)


def _tally(rows: pd.DataFrame) -> Tally:
    totals = rows.groupby(["measure", "is_candidate"])["amount"].sum().to_dict()
    keys = ((measure, side) for measure in ("incidents", "gpu_hours") for side in (False, True))
    return Tally(*(float(totals.get(key, 0)) for key in keys))
