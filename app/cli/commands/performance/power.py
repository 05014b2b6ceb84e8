from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering


def power(
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    platform: options.Platform = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Show throttling, swings of load, leaks and supply faults, and failures by cooling.

    Example: fleetgauge performance power --from 2026-03-01
    """
    from fleetgauge.analytics.performance.power import power_and_cooling
    from fleetgauge.app.topics.performance.power import blocks

    with answering(workspace, cluster) as warehouse:
        found = power_and_cooling(warehouse, Scope(from_day, to_day, cluster, platform))
    output.answer(blocks(found), found, as_json=as_json)
