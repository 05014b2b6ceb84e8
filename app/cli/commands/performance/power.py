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


def power(
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    platform: PlatformOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show throttling, swings of load, leaks and supply faults, and failures by cooling.

    Example: fleetgauge performance power --from 2026-03-01
    """
    from fleetgauge.analytics.performance.power import power_and_cooling
    from fleetgauge.app.topics.performance.power import blocks

    with answering(workspace, cluster) as warehouse:
        found = power_and_cooling(warehouse, Scope(from_day, to_day, cluster, platform))
    output.answer(blocks(found), found, as_json=as_json)
