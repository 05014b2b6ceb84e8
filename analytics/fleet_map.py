"""The fleet's health in a bounded number of cells, however many racks it has."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import platform_parameters
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

if TYPE_CHECKING:
    import pandas as pd

MOST_CELLS = 500
MOST_SITES = 60

# Short names first, so that r2 comes before r10.
_PLACED = """
    select *, case when $rack::varchar is null then coalesce(rack, node) else node end as unit,
        (length(unit), unit) as position
    from node_health($from_day, $to_day, $cluster, $platform)
    where ($site::varchar is null or cluster = $site and building is not distinct from $building)
        and ($rack::varchar is null or rack = $rack)
        and ($first::varchar is null or position >= (length($first), $first))
        and ($last::varchar is null or position <= (length($last), $last))
"""
_FIGURES = """
    count(*) as nodes,
    count(distinct rack) as racks,
    sum(down_hours) / sum(installed_hours) filter (down_hours is not null) as down_share,
    sum(is_down_at_end::int) as nodes_down,
    avg(is_down_at_end::int) as nodes_down_share,
    sum(faults) as faults,
    24000 * sum(faults) / sum(installed_hours) filter (faults is not null) as fault_rate
"""
_SUMMED = f"""
    with placed as materialized ({_PLACED}),
    numbered as (
        select *, dense_rank() over (partition by cluster, building order by position) - 1 as number
        from placed
    ),
    size as (
        select ceil(count(distinct (cluster, building, unit)) / {MOST_CELLS})::int as units
        from placed
    ),
    summed as (
        select cluster, building, number // size.units as cell, unit,
            case grouping(cell, unit) when 3 then 'site' when 1 then 'cell' else 'unit' end
                as level,
            arg_min(unit, number) as first, arg_max(unit, number) as last,
            count(distinct unit) as units,
            bool_and($rack::varchar is not null or rack is null) as is_nodes, {_FIGURES}
        from numbered, size
        group by grouping sets (
            (cluster, building), (cluster, building, cell), (cluster, building, unit)
        )
    )
    from summed
    qualify level != 'unit' or row_number() over (
        partition by level order by down_share desc nulls last, faults desc nulls last,
            cluster, building, length(unit), unit
    ) <= $most_units
    order by cluster, building, length(unit), unit
"""


@dataclass(frozen=True)
class Place:
    """A part of the fleet. A site is a cluster's part of one building, which may be unknown."""

    cluster: str | None = None
    building: str | None = None
    rack: str | None = None
    first: str | None = None
    last: str | None = None
    """With `first`, a run of racks, or of a rack's nodes, by name."""


@dataclass(frozen=True)
class FleetMap:
    """Each frame has `nodes`, `racks`, `down_share`, `nodes_down`, `nodes_down_share`, `faults` and
    `fault_rate` (per 1,000 node-days). A unit is a rack; in a rack, or with none, it is a node."""

    sites: pd.DataFrame
    cells: pd.DataFrame
    """Runs of `units` from `first` to `last`, in the MOST_SITES largest sites."""
    worst: pd.DataFrame
    """Units, by their share of time down."""


@cached_per_build
def fleet_map(
    warehouse: Warehouse, scope: Scope, place: Place | None = None, most_units: int = 1_000
) -> FleetMap:
    own = vars(place or Place()).copy()
    own["site"] = own.pop("cluster")
    rows = warehouse.sql(_SUMMED, platform_parameters(scope) | own | {"most_units": most_units})
    site = ["building", "cluster"]
    sites = rows[rows["level"] == "site"].sort_values(site)
    drawn = sites.nlargest(MOST_SITES, "nodes")[site]
    cells = rows[rows["level"] == "cell"].merge(drawn).sort_values([*site, "cell"])
    worst = rows[rows["level"] == "unit"].sort_values(["down_share", "faults"], ascending=False)
    return FleetMap(*(frame.reset_index(drop=True) for frame in (sites, cells, worst)))
