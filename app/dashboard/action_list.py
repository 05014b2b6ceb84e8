"""The ranked actions, for the Overview and the Hardware page."""

from collections.abc import Sequence

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import Action, actions
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.wording import hardware as hardware_wording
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


def show_actions(found: Sequence[Action], name: str, *, with_evidence: bool = False) -> None:
    header, rows = hardware_wording.ACTION_HEADER, hardware_wording.action_rows(found)
    if with_evidence:
        more = [("; ".join(each.evidence), each.command or "") for each in found]
        rows = [(*row, *rest) for row, rest in zip(rows, more, strict=True)]
    show_table((*header, "Evidence", "Command") if with_evidence else header, rows, name)
    if found:
        st.caption(hardware_wording.ACTION_UNITS)
