from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering


def network(
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    platform: options.Platform = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Count the backend network's link flaps by tier and building, and those that stopped a job.

    Example: fleetgauge performance network --from 2026-03-01
    """
    from fleetgauge.analytics.performance import network as analysis
    from fleetgauge.app.topics.performance.network import blocks

    with answering(workspace, cluster) as warehouse:
        found = analysis.network(warehouse, Scope(from_day, to_day, cluster, platform))
    output.answer(blocks(found), found, as_json=as_json)
