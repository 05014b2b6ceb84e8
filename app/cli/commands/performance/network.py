from fleetgauge.app.cli.request import PlatformRequest


def network(request: PlatformRequest) -> None:
    """Count the backend network's link flaps by tier and building, and those that stopped a job.

    Example: fleetgauge performance network --from 2026-03-01
    """
    from fleetgauge.analytics.performance import network as analysis
    from fleetgauge.app.topics.performance.network import blocks

    with request.answering() as warehouse:
        found = analysis.network(warehouse, request.scope)
    request.answer(blocks(found), found)
