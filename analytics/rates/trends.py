"""Loads the figures over time, as frames for charts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

if TYPE_CHECKING:
    import pandas as pd

Grain = Literal["day", "week"]


@cached_per_build
def rate_over_time(
    warehouse: Warehouse, grain: Grain = "week", scope: Scope | None = None
) -> pd.DataFrame:
    """One row per basis and day or ISO week, with the columns of the macro `reliability`."""
    periods, parameters = (scope or Scope()).call("reliability", grain=grain)
    return warehouse.sql(f"select * exclude (clusters) from {periods}", parameters)


@cached_per_build
def nodes_down_over_time(
    warehouse: Warehouse, scope: Scope | None = None, most_steps: int = 2_000
) -> pd.DataFrame:
    """Steps of `started_at`, `ended_at` and `nodes_down`.

    Past `most_steps`, neighbours are joined and keep their highest value, so no peak is lost.
    """
    steps, parameters = (scope or Scope()).call("nodes_down")
    return warehouse.sql(
        f"""
        select min(started_at) as started_at, max(ended_at) as ended_at,
            max(nodes_down) as nodes_down
        from (select *, ntile(?) over (order by started_at) as step from {steps})
        group by step
        order by step
        """,
        [most_steps, *parameters],
    )
