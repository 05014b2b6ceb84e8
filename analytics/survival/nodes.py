"""How the rate of node faults depends on age, for plans that look ahead."""

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import scope_parameters
from fleetgauge.analytics.survival.results import NodeHazard
from fleetgauge.warehouse import Warehouse

_SPELLS = """
    select
        hash(cluster, unit) as unit,
        epoch(born_at) / 86400 as born_day,
        epoch(greatest(started_at, $from_day::timestamp) - born_at) / 86400 as entry_days,
        epoch(least(ended_at, $to_day::timestamp) - born_at) / 86400 as exit_days,
        failed and coalesce(ended_at < $to_day::timestamp, true) as failed,
        simulated
    from fct_hardware_spells
    inner join dim_clusters using (cluster)
    inner join dim_nodes using (cluster, node)
    where kind = 'node' and born_at is not null
        and coalesce(cluster = $cluster::varchar, true)
        and ($platform::varchar is null or platform = $platform::varchar)
        and coalesce(ended_at >= $from_day::timestamp, true)
        and coalesce(started_at < $to_day::timestamp, true)
"""


def node_hazard(
    warehouse: Warehouse, scope: Scope | None = None, platform: str | None = None
) -> NodeHazard:
    """A power law for a node's own faults per day in service, by its age, or why there is none.

    Age runs from `dim_nodes.in_service_from`. A fault that takes down a whole rack is not the
    node's own. `fit.expected_failures(a, b)` gives the faults per node between two ages.
    """
    from fleetgauge.analytics.survival import spells as frames
    from fleetgauge.analytics.survival.weibull import fit_weibull

    parameters = scope_parameters(scope or Scope()) | {"platform": platform}
    spells = frames.complete(warehouse.sql(_SPELLS, parameters))
    fit = None
    if spells.empty:
        statement = "No node's age is known; ingest faults and an inventory with in_service_from."
    else:
        try:
            fit = fit_weibull(spells)
            trend = {"infant_mortality": "falls", "wear_out": "rises"}.get(fit.pattern)
            statement = (
                f"The rate of node faults {trend or 'shows no clear trend'} with age: Weibull "
                f"shape {fit.shape:.2f} (95%: {fit.shape_low:.2f} to {fit.shape_high:.2f})."
            )
        except frames.NoEstimateError as reason:
            statement = str(reason)
    counts = frames.count_units(spells), frames.count_failures(spells), frames.unit_days(spells)
    return NodeHazard(fit, statement, *counts, bool(spells["simulated"].any()))
