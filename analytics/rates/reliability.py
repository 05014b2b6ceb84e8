"""Loads the headline figures for any period, from the macros that dbt stores."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, Literal, TypeVar

from fleetgauge.analytics.scope import (
    Scope,
    platforms,
    require_cluster,
    require_platform,
)
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_CAUSE_DIMENSIONS = {"class": "failure_class", "failure_class": "failure_class", "owner": "owner"}
_JOB_DIMENSIONS = ("job_size", "workload", "team")
_INVENTORY_DIMENSIONS = ("platform", "domain", "rack", "pod", "building", "manufacturer", "gpus")
_Result = TypeVar("_Result", "Reliability", "Group", "Downtime")

Verdict = Literal["met", "missed", "undecided", "unknown"]
"""On the target. `undecided` is for want of events, and `unknown` for want of records."""
_WORST_FIRST: tuple[Verdict, ...] = ("missed", "unknown", "undecided", "met")
UnknownBecause = Literal["little_watched", "little_exposure", "doubtful_records", "hidden_stops"]


@dataclass(frozen=True)
class Rates:
    """MTBI = GPU-hours ÷ interruptions, with 95% limits that allow for bursts. None is unknown."""

    basis: str | None
    gpu_hours: float | None
    interruptions: int
    mtbi_gpu_hours: float | None
    mtbi_low: float | None
    mtbi_high: float | None
    per_8k_per_day: float | None
    per_8k_low: float | None
    per_8k_high: float | None


@dataclass(frozen=True)
class Reliability(Rates):
    """The figures of all the clusters that share a basis."""

    clusters: list[str]
    simulated: bool
    observed_from: date
    observed_to: date
    availability: float | None
    unexplained_failures: int | None
    target_per_8k_per_day: float
    target_mtbi_gpu_hours: float
    target_availability: float | None
    by_class: dict[str, int]
    by_owner: dict[str, int]
    incidents: int
    largest_incident: int
    """In interruptions."""
    gpu_hours_per_incident: float | None
    gpu_hours_per_incident_low: float | None
    gpu_hours_per_incident_high: float | None
    watched_share: float | None
    left_out_gpu_hours: float | None
    left_out_interruptions: int
    hidden_stops: float
    mtbi_at_least: float | None
    """If every stop that the records can't judge was an interruption."""
    mtbi_at_most: float | None
    """If nothing went unseen where nothing watched."""
    verdict: Verdict
    unknown_because: UnknownBecause | None
    is_complete: bool
    """Whether at most a tenth of the GPU-hours and of the interruptions are in doubt."""


@dataclass(frozen=True)
class Group(Rates):
    """The figures for one value of a dimension. A name of None is "not known"."""

    name: str | None
    availability: float | None = None
    share: float | None = None
    cumulative_share: float | None = None
    component: str | None = None
    """Where the name is a version: of what. Each component's groups share out the whole."""
    incidents: int | None = None
    verdict: Verdict | None = None
    """These two are given for a month."""


@dataclass(frozen=True)
class Downtime:
    """Faults and outages that began in the period, and how many nodes were down over it."""

    faults: int
    nodes_with_faults: int
    zero_length_faults: int
    outages: int
    planned_outages: int
    node_days_down: float | None
    nodes_down_share: float | None
    nodes_down_p99: int | None
    nodes_down_max: int | None
    faults_by_class: dict[str, int]
    faults_by_source_class: dict[str, int]


@dataclass(frozen=True)
class Note:
    """A reason to doubt a figure."""

    cluster: str | None
    note: str
    message: str


@dataclass(frozen=True)
class Status:
    by_basis: list[Reliability]
    """Bases are never summed, so each has an entry. It is empty if nothing was observed."""
    downtime: Downtime | None
    notes: list[Note]

    @property
    def verdict(self) -> Verdict:
        """That of the worst basis."""
        found = {figures.verdict for figures in self.by_basis}
        return next((each for each in _WORST_FIRST if each in found), "unknown")


@cached_per_build
def status(warehouse: Warehouse, scope: Scope | None = None) -> Status:
    """The figures of `fleetgauge status`."""
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    require_platform(warehouse, scope)
    causes = {name: reliability_by(warehouse, name, scope) for name in ("class", "owner")}
    by_basis = [
        _typed(
            Reliability,
            row,
            by_class=_counts(causes["class"], row["basis"]),
            by_owner=_counts(causes["owner"], row["basis"]),
        )
        for row in warehouse.rows(*scope.query("reliability"))
    ]
    # Clusters with no exposure are named in the notes, and are the headline only when alone.
    by_basis = [figures for figures in by_basis if figures.basis] or by_basis
    notes = notes_on(warehouse, scope) if by_basis else [_nothing_observed(warehouse, scope)]
    notes += [note for figures in by_basis for note in _partial_availability(warehouse, figures)]
    notes += _of_no_platform(warehouse, scope)
    return Status(by_basis, _downtime(warehouse, scope), notes)


@cached_per_build
def reliability_by(warehouse: Warehouse, dimension: str, scope: Scope | None = None) -> list[Group]:
    """Split the figures by one of `dimensions`, or by `firmware:COMPONENT`.

    A class or an owner is set against the whole exposure, and any other group against its own. An
    inventory column comes before a job's dimension, `month` or `firmware` of the same name.
    """

    def groups(macro: str, key: str, **more: Any) -> list[Group]:
        rows = warehouse.rows(*(scope or Scope()).query(macro, key))
        return [_typed(Group, row, **more) for row in rows]

    name = re.sub(r"[\W_]+", "_", dimension.casefold()).strip("_")
    if name in _CAUSE_DIMENSIONS:
        return groups("reliability_by_cause", _CAUSE_DIMENSIONS[name])
    if name in _node_dimensions(warehouse):
        return groups("reliability_by", name)
    if name == "month":
        months, parameters = (scope or Scope()).call("reliability", grain="month")
        query = f"select *, strftime(observed_from, '%Y-%m') as name from {months}"
        return [_typed(Group, row) for row in warehouse.rows(query, parameters)]
    if name in _JOB_DIMENSIONS:
        return groups("reliability_by_job", name)
    kind, _, component = dimension.partition(":")
    if kind.strip().casefold() == "firmware":
        return [
            group
            for each in _components(warehouse, component.strip())
            for group in groups("reliability_by_firmware", each, component=each)
        ]
    known = ", ".join(dimensions(warehouse))
    raise UsageError(f"--by {dimension} is no dimension here; use {known}.")


def dimensions(warehouse: Warehouse) -> list[str]:
    """What `reliability_by` can split by."""
    of_nodes = _node_dimensions(warehouse)
    return list(dict.fromkeys(["class", "owner", *of_nodes, *_JOB_DIMENSIONS, "firmware", "month"]))


def _node_dimensions(warehouse: Warehouse) -> list[str]:
    rows = warehouse.rows("select distinct attribute from dim_node_attributes order by 1")
    return ["cluster", "node", *_INVENTORY_DIMENSIONS, *(row["attribute"] for row in rows)]


def _components(warehouse: Warehouse, wanted: str) -> list[str]:
    rows = warehouse.rows("select distinct component from fct_firmware_history order by 1")
    known = [row["component"] for row in rows]
    if not known:
        raise UsageError(
            "No firmware versions are known; ingest a `firmware` table or `nvidia-smi -q -x`."
        )
    chosen = [name for name in known if wanted.casefold() in ("", name.casefold())]
    if not chosen:
        raise UsageError(f"There is no component {wanted}; there is {', '.join(known)}.")
    return chosen


def _typed(kind: type[_Result], row: Mapping[str, Any], **more: Any) -> _Result:
    return kind(**{f.name: row[f.name] for f in fields(kind) if f.name in row}, **more)


def _counts(groups: list[Group], basis: str | None) -> dict[str, int]:
    return {str(group.name): group.interruptions for group in groups if group.basis == basis}


def _downtime(warehouse: Warehouse, scope: Scope) -> Downtime | None:
    def faults_by(name: str) -> dict[str, int]:
        counts, parameters = scope.call("fault_counts")
        rows = warehouse.rows(
            f"select {name} as name, sum(faults) as faults from {counts} "
            "group by 1 having name != '' order by 2 desc, 1",
            parameters,
        )
        return {row["name"]: row["faults"] for row in rows}

    for row in warehouse.rows(*scope.query("downtime")):
        return _typed(
            Downtime,
            row,
            faults_by_class=faults_by("failure_class"),
            faults_by_source_class=faults_by("concat_ws(' / ', source_level, source_class)"),
        )
    return None


def notes_on(warehouse: Warehouse, scope: Scope) -> list[Note]:
    """The flaws in the data that skew the figures of a scope's clusters in its period."""
    rows = warehouse.rows(
        "select cluster, note, message from data_notes(?, ?, ?) where affects_figures",
        scope.on_all_platforms().arguments,
    )
    return [Note(**row) for row in rows]


def _partial_availability(warehouse: Warehouse, figures: Reliability) -> list[Note]:
    rows = warehouse.rows("select cluster from dim_clusters where not has_availability order by 1")
    names = [row["cluster"] for row in rows if row["cluster"] in figures.clusters]
    if figures.availability is None or not names:
        return []
    message = (
        f"Availability leaves out {', '.join(names)}, for want of an inventory or fault records "
        "with their ends."
    )
    return [Note(None, "partial_availability", message)]


def _of_no_platform(warehouse: Warehouse, scope: Scope) -> list[Note]:
    """What a platform's figures leave out in its own clusters, since it may be that platform's."""
    if scope.platform is None:
        return []
    notes = []
    for cluster in platforms(warehouse, scope.cluster)[scope.platform]:
        whole = Scope(scope.from_day, scope.to_day, cluster)
        for group in reliability_by(warehouse, "platform", whole):
            if group.name is None and (group.interruptions or group.gpu_hours):
                message = (
                    f"{group.interruptions:,} interruption(s) and {group.gpu_hours or 0:,.0f} "
                    "GPU-hours can't be tied to one platform, and are left out."
                )
                notes.append(Note(cluster, "no_platform", message))
    return notes


def _nothing_observed(warehouse: Warehouse, scope: Scope) -> Note:
    (window,) = warehouse.rows(
        "select min(observed_from) as first, max(observed_to) - 1 as last from dim_clusters "
        "where coalesce(cluster = ?::varchar, true)",
        [scope.cluster],
    )
    message = (
        "Nothing was observed in this period. The records run from {first} through {last}."
        if window["first"]
        else "There are no figures yet. Ingest job records that hold GPUs, or an inventory with "
        "faults or interruptions."
    )
    return Note(scope.cluster, "nothing_observed", message.format(**window))
