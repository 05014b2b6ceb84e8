"""The ranked actions, for the Overview and the Hardware page."""

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import Action, actions
from fleetgauge.warehouse import Warehouse


def actions_in(warehouse: Warehouse, scope: Scope) -> list[Action]:
    """Those of a platform keep the order and the gains that they have in the whole list."""
    found = actions(warehouse, scope.cluster)
    if scope.platform is None:
        return found
    rows = warehouse.rows(
        "select cluster, node from dim_nodes "
        "where platform = ? and node in (select unnest(?::varchar[]))",
        [scope.platform, [node for each in found for node in each.members]],
    )
    own = {(row["cluster"], row["node"]) for row in rows}
    return [each for each in found if any((each.cluster, node) in own for node in each.members)]
