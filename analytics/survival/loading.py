"""Loads spells from the warehouse, with the columns that a question names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.survival.durations import DAYS_IN, read_days
from fleetgauge.analytics.survival.selection import KINDS, Selection
from fleetgauge.analytics.survival.spells import complete, count_units
from fleetgauge.warehouse import FleetgaugeError, UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_OWN_COLUMNS = {"parts": ["part", "supplier"], "links": ["tier", "building"]}
_CAUSE_COLUMNS = ("failure_class", "class", "cause")
_MOST_UNKNOWN_AGES = 0.05

# Names are hashed, as a frame of a million spells holds numbers far more cheaply than text.
_HARDWARE = """
    select
        hash(cluster, unit) as unit, hash(cluster, coalesce(node, unit)) as host, units as weight,
        hash(cluster, rack) as rack, hash(cluster) as cluster,
        if(kind = 'part', hash(part, supplier), hash(platform, manufacturer)) as make,
        size, is_age_known, born_day, installed_day, entry_days, exit_days, repeats_until_days,
        ended_day, failed, failure_class as cause, fault_id, simulated,
        hash(platform) as platform {columns}
    from spell_ages($kind, $cluster) as spells
    order by spells.cluster, spells.unit, started_at
"""
_NODE_ATTRIBUTE = """(
    select value from dim_node_attributes a
    where a.cluster = spells.cluster and a.node = spells.node and attribute = ${name}
)"""
_LIFETIMES = """
    select
        hash(lifetime_id) as unit, hash(cluster, unit) as host, hash(cluster) as cluster,
        epoch(started_at) / 86400 as born_day, 0.0::double as entry_days,
        duration_s / 86400 as exit_days, (epoch(started_at) + duration_s) / 86400 as ended_day,
        failed, simulated
        {columns}
    from fct_lifetimes as spells inner join dim_sources using (source_id)
    where coalesce(lower(spells.cluster) = lower($cluster::varchar), true)
    order by spells.cluster, spells.unit, started_at, source_line
"""
_LIFETIME_ATTRIBUTE = """(
    select value from dim_lifetime_attributes a
    where a.lifetime_id = spells.lifetime_id and attribute = ${name}
)"""


@dataclass(frozen=True)
class Loaded:
    spells: pd.DataFrame
    """Each column that was asked for is there as `column:NAME`."""
    ages_known: bool
    simulated: bool
    notes: list[str]

    def column(self, name: str) -> "pd.Series[str]":
        return self.spells[f"column:{column_name(name)}"]


def column_name(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_")


@cached_per_build
def kinds_present(warehouse: Warehouse, cluster: str | None = None) -> list[str]:
    rows = warehouse.rows(
        "select distinct kind from (select kind || 's' as kind, cluster from fct_hardware_spells "
        "union all select 'lifetimes', cluster from fct_lifetimes) "
        "where coalesce(lower(cluster) = lower(?::varchar), true)",
        [cluster],
    )
    return [kind for kind in KINDS if {"kind": kind} in rows]


@cached_per_build
def columns_of(warehouse: Warehouse, kind: str) -> list[str]:
    """What units of this kind can be split or chosen by."""
    table = "dim_lifetime_attributes" if kind == "lifetimes" else "dim_node_attributes"
    stated = [row["attribute"] for row in warehouse.rows(f"select distinct attribute from {table}")]
    return sorted({"cluster", *_OWN_COLUMNS.get(kind, []), *stated})


def choose_kind(warehouse: Warehouse, selection: Selection, columns: Iterable[str]) -> str:
    """The kind asked for, else the first that has data and every column named."""
    if selection.kind:
        return selection.kind
    names = {column_name(name) for name in (*columns, *(name for name, _ in selection.where))}
    present = kinds_present(warehouse, selection.scope.cluster) or kinds_present(warehouse)
    fitting = [kind for kind in present if names <= set(columns_of(warehouse, kind))]
    return (fitting or present or ["nodes"])[0]


def load(warehouse: Warehouse, kind: str, selection: Selection, columns: Iterable[str]) -> Loaded:
    if kind not in kinds_present(warehouse):
        note = f"There are no {kind} to follow yet. Ingest {KINDS[kind]}."
        return Loaded(pd.DataFrame(), False, False, [note])
    if kind != "lifetimes" and (selection.entry or selection.cause):
        raise UsageError(f"--entry and --cause are for lifetimes; {kind} have both already.")
    known = columns_of(warehouse, kind)
    usual_cause = next((name for name in _CAUSE_COLUMNS if name in known), None)
    cause = (selection.cause or usual_cause) if kind == "lifetimes" else None
    where = [*selection.where]
    if selection.scope.cluster is not None:
        where.append(("cluster", selection.scope.cluster))
    named = [*columns, *(name for name, _ in where), *filter(None, (cause, selection.entry))]
    names = _known_columns(named, known, kind)
    clusters = [value.strip() for name, value in where if column_name(name) == "cluster"]
    only = clusters[0] if len(clusters) == 1 else None
    spells = _query(warehouse, kind, names, only)
    if spells.empty:
        # So that the error can say which clusters there are.
        spells = _query(warehouse, kind, names, None)
    if cause:
        spells["cause"] = spells[f"column:{column_name(cause)}"]
    spells = _chosen(spells, where)
    if selection.entry:
        spells = spells.assign(entry_days=_entries(spells, column_name(selection.entry)))
    spells = _of_classes(warehouse, complete(_within(spells, selection.scope)), selection.classes)
    if spells.empty:
        return Loaded(spells, False, False, [f"No {kind} of that choice were watched then."])
    if kind in ("nodes", "gpus"):
        cluster = spells["column:cluster"].iloc[0] if only else None
        period = Scope(selection.scope.from_day, selection.scope.to_day, cluster)
        (fleet,) = warehouse.rows("from burstiness(?, ?, ?)", period.arguments)
        spells = spells.assign(burstiness=fleet["dispersion"])
    return _with_notes(spells, kind)


def _known_columns(named: list[str], known: list[str], kind: str) -> list[str]:
    for name in named:
        if column_name(name) not in known:
            raise UsageError(f"These {kind} have no column '{name}'; use {', '.join(known)}.")
    return sorted({column_name(name) for name in named})


def nodes_of_known_age(warehouse: Warehouse, scope: Scope, platform: str | None) -> pd.DataFrame:
    spells = _query(warehouse, "nodes", [], scope.cluster)
    if platform is not None:
        (chosen,) = warehouse.rows("select hash(?::varchar) as platform", [platform])
        spells = spells[spells["platform"] == np.uint64(chosen["platform"])]
    return complete(_within(spells[spells["is_age_known"]], scope))


def _with_notes(spells: pd.DataFrame, kind: str) -> Loaded:
    ageless, units = count_units(spells[~spells["is_age_known"]]), count_units(spells)
    notes = []
    if ageless:
        way_out = "" if kind == "links" else "; give the inventory an in_service_from"
        notes.append(
            f"The ages of {ageless:,} of {units:,} {kind} are unknown, so their time runs from "
            f"when they were first watched{way_out}."
        )
    is_simulated = bool(spells["simulated"].any())
    return Loaded(spells, ageless <= _MOST_UNKNOWN_AGES * units, is_simulated, notes)


def _query(warehouse: Warehouse, kind: str, names: list[str], cluster: str | None) -> pd.DataFrame:
    is_table = kind == "lifetimes"
    parameters = {"cluster": cluster} | ({} if is_table else {"kind": kind.removesuffix("s")})
    columns = ""
    for position, name in enumerate(names):
        key = f"c{position}"
        value = (_LIFETIME_ATTRIBUTE if is_table else _NODE_ATTRIBUTE).format(name=key)
        if name == "cluster" or name in _OWN_COLUMNS.get(kind, []):
            value = f"coalesce(spells.{name}, {value})" if name == "building" else f"spells.{name}"
        if f"${key}" in value:
            parameters[key] = name
        columns += f", {value} as {key}"
    spells = warehouse.sql(
        (_LIFETIMES if is_table else _HARDWARE).format(columns=columns), parameters
    )
    return spells.rename(columns={f"c{n}": f"column:{name}" for n, name in enumerate(names)})


def _chosen(spells: pd.DataFrame, where: list[tuple[str, str]]) -> pd.DataFrame:
    """Values of one column are alternatives. Case matters only where it tells two values apart."""
    wanted: dict[str, list[str]] = {}
    for name, value in where:
        key = f"column:{column_name(name)}"
        values = sorted(spells[key].dropna().unique())
        alike = [v for v in values if v.casefold() == value.strip().casefold()]
        if not alike:
            listed = ", ".join(values[:20]) + (" and more" if len(values) > 20 else "")
            raise UsageError(f"No unit has {name}={value}; there is {listed or 'no value'}.")
        wanted.setdefault(key, []).extend([value] if value in alike else alike)
    for key, values in wanted.items():
        spells = spells[spells[key].isin(values)]
    return spells


def _entries(spells: pd.DataFrame, name: str) -> "pd.Series[float]":
    unit = next((word for word in reversed(name.split("_")) if word in DAYS_IN), "")
    cells = spells[f"column:{name}"].fillna("0d")
    days = cells.map({cell: read_days(cell, unit) for cell in cells.unique()}).astype(float)
    if days.isna().any():
        raise FleetgaugeError(
            f"'{cells[days.isna()].iloc[0]}' in the column {name} is no age; write it as 90d, or "
            "put the unit in the column's name, as in entry_days."
        )
    if late := int((days > spells["exit_days"] + 1e-9).sum()):
        raise FleetgaugeError(
            f"In {late:,} row(s) {name} is past the duration, which must be the age at the end."
        )
    return days.clip(upper=spells["exit_days"])


def _within(spells: pd.DataFrame, scope: Scope) -> pd.DataFrame:
    """A unit enters late at the period's start, and is censored at its end."""
    if not (scope.from_day or scope.to_day):
        return spells
    if spells["born_day"].isna().any():
        raise UsageError("--from and --to need a started_at on every lifetime; leave them out.")
    epoch = date(1970, 1, 1)
    first = (scope.from_day - epoch).days if scope.from_day else -np.inf
    after = (scope.to_day - epoch).days if scope.to_day else np.inf
    failed = spells["failed"] & (spells["ended_day"] >= first) & (spells["ended_day"] < after)
    entry = np.maximum(spells["entry_days"], first - spells["born_day"])
    exit_ = np.minimum(spells["exit_days"], after - spells["born_day"])
    clipped = spells.assign(entry_days=np.minimum(entry, exit_), exit_days=exit_, failed=failed)
    kept: pd.DataFrame = clipped[failed | (exit_ - entry > 1e-8)]
    return kept


def _of_classes(warehouse: Warehouse, spells: pd.DataFrame, classes: Iterable[str]) -> pd.DataFrame:
    if not (wanted := {name.casefold() for name in classes}) or spells.empty:
        return spells
    causes = spells["cause"].astype("string").str.casefold()
    known = set(causes.dropna())
    if spells["failed"].any() and not known:
        raise UsageError("These units' failures have no class; leave out --class.")
    known |= {row["failure_class"] for row in warehouse.rows("from dim_failure_classes")}
    if unknown := wanted - known:
        raise UsageError(f"There is no class {min(unknown)}; use {', '.join(sorted(known))}.")
    return spells.assign(failed=spells["failed"] & causes.isin(wanted))
