from fleetgauge.app.cli.request import Request


def memory(request: Request) -> None:
    """List the GPU and host memory to return, retire or reset, and backtest retirement.

    The list is as of the newest records. The period is that of the backtest.

    Example: fleetgauge hardware memory
    """
    from fleetgauge.analytics.hardware.memory import memory_health
    from fleetgauge.app.topics.hardware.memory import blocks

    with request.answering() as warehouse:
        found = memory_health(warehouse, request.scope)
    request.answer(blocks(found), found)
