"""How the rate of node faults depends on age, for plans that look ahead."""

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.survival.results import NodeHazard
from fleetgauge.warehouse import Warehouse


def node_hazard(
    warehouse: Warehouse, scope: Scope | None = None, platform: str | None = None
) -> NodeHazard:
    """A power law for a node's own faults per day in service, by its age, or why there is none.

    Age runs from `dim_nodes.in_service_from`. A fault that takes down a whole rack is not the
    node's own. `fit.expected_failures(a, b)` gives the faults per node between two ages.
    """
    from fleetgauge.analytics.survival import spells as frames
    from fleetgauge.analytics.survival.burn_in import finding
    from fleetgauge.analytics.survival.loading import nodes_of_known_age
    from fleetgauge.analytics.survival.weibull import fit_weibull

    spells = nodes_of_known_age(warehouse, scope or Scope(), platform)
    fit = None
    if spells.empty:
        statement = "No node's age is known; ingest faults and an inventory with in_service_from."
    else:
        try:
            fit = fit_weibull(spells)
            statement = finding(fit)
        except frames.NoEstimateError as reason:
            statement = str(reason)
    counts = frames.count_units(spells), frames.count_failures(spells), frames.unit_days(spells)
    return NodeHazard(fit, statement, *counts, bool(spells["simulated"].any()))
