from fleetgauge import analytics
from fleetgauge.app.cli.request import Request
from fleetgauge.app.topics.capacity import occupancy as topic


def occupancy(request: Request) -> None:
    """Show occupancy against its target, stranded GPUs, and how widely jobs are spread.

    Example: fleetgauge occupancy --from 2026-03-01 --to 2026-04-01
    """
    with request.open() as warehouse:
        report = analytics.occupancy(warehouse, request.scope)
    simulated = any(figures.simulated for figures in report.clusters)
    request.answer(topic.blocks(report), report, simulated=simulated)
