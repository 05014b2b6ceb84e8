from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse


def rollouts(
    component: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this component, with each pod.")
    ] = None,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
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
