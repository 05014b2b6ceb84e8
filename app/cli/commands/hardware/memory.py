from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering


def memory(
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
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
