"""The ranked actions, for the Overview and the Hardware page."""

from collections.abc import Sequence

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import Action, actions
from fleetgauge.app.dashboard.builds import remembered
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.wording import hardware as hardware_wording
from fleetgauge.warehouse import Warehouse


def actions_in(warehouse: Warehouse, scope: Scope) -> list[Action]:
    """Those of a platform keep the order and the gains that they have in the whole list."""
    found = remembered(actions, warehouse, scope.cluster)
    if scope.platform is None:
        return found
    rows = warehouse.rows(
        "select cluster, node from dim_nodes "
        "where platform = ? and node in (select unnest(?::varchar[]))",
        [scope.platform, [each.node for each in found]],
    )
    own = {(row["cluster"], row["node"]) for row in rows}
    return [each for each in found if (each.cluster, each.node) in own]


def show_actions(found: Sequence[Action], name: str, *, with_evidence: bool = False) -> None:
    header, rows = hardware_wording.ACTION_HEADER, hardware_wording.action_rows(found)
    if not with_evidence:
        show_table(header, rows, name)
        return
    more = [("; ".join(each.evidence), each.command or "") for each in found]
    whole = [(*row, *rest) for row, rest in zip(rows, more, strict=True)]
    show_table((*header, "Evidence", "Command"), whole, name)
