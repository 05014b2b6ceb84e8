from fleetgauge.app.cli.request import PlatformRequest


def power(request: PlatformRequest) -> None:
    """Show throttling, swings of load, leaks and supply faults, and failures by cooling.

    Example: fleetgauge performance power --from 2026-03-01
    """
    from fleetgauge.analytics.performance.power import power_and_cooling
    from fleetgauge.app.topics.performance.power import blocks

    with request.answering() as warehouse:
        found = power_and_cooling(warehouse, request.scope)
    request.answer(blocks(found), found)
