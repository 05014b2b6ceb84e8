from typing import Annotated

from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request


def rollouts(
    request: Request,
    component: Annotated[str | None, option("NAME", "Only this component, with each pod.")] = None,
) -> None:
    """Show each version's coverage, and how long upgrades take.

    Example: fleetgauge firmware rollouts --component driver
    """
    from fleetgauge.analytics import firmware
    from fleetgauge.app.topics.firmware import rollouts as topic

    with request.open() as warehouse:
        found = firmware.rollouts(warehouse, request.scope, component)
    blocks = topic.blocks(found, with_pods=bool(component))
    simulated = any(rollout.simulated for rollout in found)
    request.answer(blocks, {"rollouts": found}, simulated=simulated)
