from fleetgauge.analytics import Scope
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    PlatformOption,
    ToOption,
    WorkspaceOption,
)


def network(
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    platform: PlatformOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Count the backend network's link flaps by tier and building, and those that stopped a job.

    Example: fleetgauge performance network --from 2026-03-01
    """
    from fleetgauge.analytics.performance import network as analysis
    from fleetgauge.app.topics.performance.network import blocks

    with answering(workspace, cluster) as warehouse:
        found = analysis.network(warehouse, Scope(from_day, to_day, cluster, platform))
    output.answer(blocks(found), found, as_json=as_json)
