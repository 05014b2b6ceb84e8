"""Which hardware should come out, and do repairs hold?"""

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import actions_in, blind_spots
from fleetgauge.analytics.hardware.links import link_health
from fleetgauge.analytics.hardware.memory import memory_health
from fleetgauge.analytics.hardware.offenders import repeat_offenders
from fleetgauge.analytics.hardware.repairs import repairs as find_repairs
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import NODE_EXPORTS, begin, by_cluster, show_empty
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.topics.hardware import NEEDS_FAULTS, actions, links, memory, offenders, repairs
from fleetgauge.warehouse import Warehouse


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Hardware", warehouse, scope)
    if not warehouse.rows("from dim_clusters"):
        needs = f"{NEEDS_FAULTS}; for memory and links, DCGM's telemetry"
        show_empty("No node is on record.", needs, *NODE_EXPORTS, "fleetgauge pull prometheus URL")
        return
    chosen = address.choose_section(["Actions", "Repeat offenders", "Repairs", "Memory", "NVLinks"])
    if chosen != "Actions":
        scope = by_cluster(warehouse, scope, "this section")
    match chosen:
        case "Actions":
            found = actions_in(warehouse, scope)
            blocks = actions.blocks(found, blind_spots(warehouse, scope.cluster))
        case "Repeat offenders":
            blocks = offenders.blocks(repeat_offenders(warehouse, scope))
        case "Repairs":
            blocks = repairs.blocks(find_repairs(warehouse, scope))
        case "Memory":
            blocks = memory.blocks(memory_health(warehouse, scope))
        case "NVLinks":
            states = ("degraded", "suspect", "transient")
            blocks = links.blocks(link_health(warehouse, scope.cluster, states))
    if chosen in ("Actions", "NVLinks"):
        blocks.insert(1, actions.AS_OF_NOW)
    as_streamlit.show(blocks)
