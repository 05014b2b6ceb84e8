from fleetgauge.analytics import Scope
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    ToOption,
    WorkspaceOption,
)


def memory(
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """List the GPU and host memory to return, retire or reset, and backtest retirement.

    The list is as of the newest records. The period is that of the backtest.

    Example: fleetgauge hardware memory
    """
    from fleetgauge.analytics.hardware.memory import memory_health
    from fleetgauge.app.topics.hardware.memory import blocks

    with answering(workspace, cluster) as warehouse:
        found = memory_health(warehouse, Scope(from_day, to_day, cluster))
    output.answer(blocks(found), found, as_json=as_json)
