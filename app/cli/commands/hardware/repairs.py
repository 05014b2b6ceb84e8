from fleetgauge.app.cli.request import Request


def repairs(request: Request) -> None:
    """Show how long repairs take, whether they are checked, and whether they hold.

    Example: fleetgauge hardware repairs
    """
    from fleetgauge.analytics.hardware import repairs as analysis
    from fleetgauge.app.topics.hardware.repairs import blocks

    with request.answering() as warehouse:
        found = analysis.repairs(warehouse, request.scope)
    request.answer(blocks(found), found)
