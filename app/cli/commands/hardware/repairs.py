from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering


def repairs(
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Show how long repairs take, whether they are checked, and whether they hold.

    Example: fleetgauge hardware repairs
    """
    from fleetgauge.analytics.hardware import repairs as analysis
    from fleetgauge.app.topics.hardware.repairs import blocks

    with answering(workspace, cluster) as warehouse:
        found = analysis.repairs(warehouse, Scope(from_day, to_day, cluster))
    output.answer(blocks(found), found, as_json=as_json)
