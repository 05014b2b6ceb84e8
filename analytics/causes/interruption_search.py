"""Finds interruptions in SQL, so that a list of any length costs only the part that is read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fleetgauge.analytics.rates.trends import Grain
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, platform_parameters, stop_on_platform
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

if TYPE_CHECKING:
    import pandas as pd

_SEARCHED = "concat_ws(chr(10), job_id, node, interruption_id, incident_id, cause)"


@dataclass(frozen=True)
class Search:
    scope: Scope
    failure_class: str | None = None
    owner: str | None = None
    words: str = ""
    """Held by the job, the node, an id or the cause, in any case."""
    basis: str | None = None

    def rows(self) -> tuple[str, dict[str, object]]:
        query = f"""
            from fct_interruptions
            where {in_scope("occurred_at")} and {stop_on_platform()}
                and failure_class = coalesce($class, failure_class)
                and owner = coalesce($owner, owner)
                and contains(lower({_SEARCHED}), lower($words))
                and ($basis::varchar is null
                    or cluster in (select cluster from dim_clusters where basis = $basis))
        """
        own = {"class": self.failure_class, "owner": self.owner, "basis": self.basis}
        return query, platform_parameters(self.scope) | own | {"words": self.words.strip()}


@dataclass(frozen=True)
class Matches:
    listed: int
    counted: int
    """Those in the rates: not excluded, merged or outside the observed window."""
    days: int
    """From the first to the last."""


def count_matches(warehouse: Warehouse, search: Search) -> Matches:
    rows, parameters = search.rows()
    (found,) = warehouse.rows(
        "select count(*) as listed, count(*) filter (is_counted) as counted, "
        f"coalesce(max(occurred_at)::date - min(occurred_at)::date + 1, 0) as days {rows}",
        parameters,
    )
    return Matches(**found)


@cached_per_build
def list_matches(
    warehouse: Warehouse, search: Search, most: int, *, costliest_first: bool = False
) -> pd.DataFrame:
    """Rows of fct_interruptions, the latest first."""
    rows, parameters = search.rows()
    order = "gpu_hours_lost desc nulls last, " * costliest_first
    return warehouse.sql(
        f"{rows} order by {order}occurred_at desc, interruption_id limit $most",
        parameters | {"most": most},
    )


def matches_over_time(warehouse: Warehouse, search: Search, grain: Grain) -> pd.DataFrame:
    """Counted `interruptions` by `failure_class` and `from_day` to `to_day`, within the period."""
    rows, parameters = search.rows()
    start = "date_trunc($grain, occurred_at)::date"
    return warehouse.sql(
        f"""
        select greatest({start}, $from_day::date) as from_day,
            least({start} + $length::int, $to_day::date) as to_day,
            failure_class, count(*) as interruptions
        {rows} and is_counted group by all order by all
        """,
        parameters | {"grain": grain, "length": 7 if grain == "week" else 1},
    )
