from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.topics.capacity import occupancy as topic


def occupancy(
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Show occupancy against its target, stranded GPUs, and how widely jobs are spread.

    Example: fleetgauge occupancy --from 2026-03-01 --to 2026-04-01
    """
    scope = Scope(from_day, to_day, cluster)
    with open_warehouse(workspace) as warehouse:
        report = analytics.occupancy(warehouse, scope)
    simulated = any(figures.simulated for figures in report.clusters)
    output.answer(topic.blocks(report), report, as_json=as_json, simulated=simulated)
