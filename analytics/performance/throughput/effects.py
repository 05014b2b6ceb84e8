"""What a version, a size or a placement does to speed, with the other two held fixed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

import pandas as pd

from fleetgauge.analytics.performance.throughput.contrast import Contrast, contrast
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

_ALPHA = 0.05
_PLACEMENT, _VERSION = "placement", "version of "


@dataclass(frozen=True)
class VersionChange:
    platform: str | None
    component: str
    baseline: str
    candidate: str
    first_used_at: datetime
    speed: Contrast
    verdict: str
    """`faster`, `slower` or `undecided`. The chance of any false one in a report is 5%."""


@dataclass(frozen=True)
class Scaling:
    cluster: str
    platform: str | None
    model: str
    precision: str | None
    base_gpus: int
    gpus: int
    efficiency: Contrast
    """Speed per GPU, over that on `base_gpus`."""


@dataclass(frozen=True)
class SpreadCost:
    platform: str | None
    speed: Contrast
    """Of runs on more blocks than they needed, over that of like runs on the fewest."""
    spread_gpu_hours: float
    """In the steps of the spread attempts that have like runs to be compared with."""
    gpu_hours_lost: float
    gpu_hours_lost_low: float | None
    gpu_hours_lost_high: float | None


def load_attempts(warehouse: Warehouse, scope: Scope) -> pd.DataFrame:
    """A row per attempt that has a name, with a column for each component's version."""
    call, parameters = scope.call("timed_attempts")
    attempts = warehouse.sql(*scope.query("comparable_attempts"))
    versions = warehouse.sql(
        f"select attempt_id, component, version from fct_attempt_versions semi join {call} "
        "using (attempt_id)",
        parameters,
    )
    wide = versions.pivot(index="attempt_id", columns="component", values="version")
    return attempts.join(wide.add_prefix(_VERSION), on="attempt_id") if len(wide) else attempts


def version_changes(attempts: pd.DataFrame) -> list[VersionChange]:
    """Each version against the one that like runs used before it. The surest change comes first."""
    found = [
        ((_name(platform), column.removeprefix(_VERSION), baseline, candidate, since), speed)
        for platform, own in attempts.groupby("platform", dropna=False)
        for column in _versions(own)
        for baseline, candidate, since in _successions(own, column)
        if (speed := _between(own, column, baseline, candidate))
    ]
    tests = sum(speed.p_value is not None for _, speed in found)
    changes = [VersionChange(*what, speed, _verdict(speed, tests)) for what, speed in found]
    return sorted(changes, key=lambda c: 1 if c.speed.p_value is None else c.speed.p_value)


def scaling(attempts: pd.DataFrame) -> list[Scaling]:
    """Each size of a model against its smallest. A step time alone says nothing of this."""
    found = []
    for _, own in attempts[attempts["is_per_gpu"] & attempts["gpus"].notna()].groupby("work"):
        sizes, first = sorted(map(int, own["gpus"].unique())), own.iloc[0]
        names = (
            first["cluster"],
            _name(first["platform"]),
            first["model"],
            _name(first["precision"]),
        )
        # A job on one node has no placement, and is as tight as can be.
        alike = own.assign(kind=0, placement=own[_PLACEMENT].fillna("packed"))
        for gpus in sizes[1:]:
            if efficiency := _between(alike, "gpus", sizes[0], gpus):
                found.append(Scaling(*names, sizes[0], gpus, efficiency))
    return sorted(found, key=lambda s: (s.cluster, s.platform or "", s.model, s.base_gpus, s.gpus))


def spread_costs(attempts: pd.DataFrame) -> list[SpreadCost]:
    found = []
    for platform, own in attempts.groupby("platform", dropna=False):
        if speed := _between(own, _PLACEMENT, "packed", "spread"):
            has_likes = own["kind"].isin(own["kind"][own[_PLACEMENT] == "packed"])
            spread = own[has_likes & (own[_PLACEMENT] == "spread")]
            hours = float((spread["stepping_s"] * spread["gpus"]).sum() / 3600)
            low, high = (None if r is None else hours * (1 - r) for r in (speed.high, speed.low))
            lost = hours * (1 - speed.ratio)
            found.append(SpreadCost(_name(platform), speed, hours, lost, low, high))
    return found


def _between(
    attempts: pd.DataFrame, column: str, baseline: object, candidate: object
) -> Contrast | None:
    chosen = attempts[attempts[column].isin([baseline, candidate])]
    if chosen.empty:
        return None
    controls = [name for name in (*_versions(chosen), _PLACEMENT) if name != column]
    sides = chosen.assign(is_candidate=(chosen[column] == candidate).astype(bool))
    return contrast(sides, controls, float(chosen["odd_ratio"].iloc[0]))


def _versions(attempts: pd.DataFrame) -> list[str]:
    """The columns of the components that varied."""
    columns = (name for name in attempts.columns if name.startswith(_VERSION))
    return [name for name in columns if attempts[name].nunique() > 1]


def _successions(attempts: pd.DataFrame, column: str) -> Iterator[tuple[str, str, datetime]]:
    """A pair counts once, in the order in which the platform first ran them."""
    known = attempts.dropna(subset=column)
    first_at = known.groupby(column)["started_at"].min().to_dict()
    pairs = {
        tuple(sorted(pair, key=lambda version: (first_at[version], version)))
        for _, versions in known.drop_duplicates(["kind", column]).groupby("kind")[column]
        for pair in pairwise(versions)
    }
    for baseline, candidate in sorted(pairs):
        yield baseline, candidate, first_at[candidate].to_pydatetime()


def _verdict(speed: Contrast, tests: int) -> str:
    """Bonferroni's correction, since a fleet has many versions that change nothing."""
    if speed.p_value is None or speed.p_value * tests >= _ALPHA:
        return "undecided"
    return "faster" if speed.ratio > 1 else "slower"


def _name(value: Any) -> str | None:
    return None if pd.isna(value) else str(value)
