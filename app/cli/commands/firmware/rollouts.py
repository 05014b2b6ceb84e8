from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    ToOption,
    WorkspaceOption,
)


def rollouts(
    component: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this component, with each pod.")
    ] = None,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show each version's coverage, and how long upgrades take.

    Example: fleetgauge firmware rollouts --component driver
    """
    from fleetgauge.analytics import firmware
    from fleetgauge.app.topics.firmware import rollouts as topic

    with open_warehouse(workspace) as warehouse:
        found = firmware.rollouts(warehouse, Scope(from_day, to_day, cluster), component)
    blocks = topic.blocks(found, with_pods=bool(component))
    simulated = any(rollout.simulated for rollout in found)
    output.answer(blocks, {"rollouts": found}, as_json=as_json, simulated=simulated)
