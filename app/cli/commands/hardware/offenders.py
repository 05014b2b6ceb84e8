from typing import Annotated

from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request


def offenders(
    request: Request,
    fdr: Annotated[float, option("SHARE", "The share of the list that may be chance.")] = 0.05,
) -> None:
    """List the nodes that fail more often than the hours that they worked explain.

    Example: fleetgauge hardware offenders --from 2026-01-01
    """
    from fleetgauge.analytics.hardware.offenders import repeat_offenders
    from fleetgauge.app.topics.hardware.offenders import blocks

    with request.answering() as warehouse:
        found = repeat_offenders(warehouse, request.scope, fdr)
    request.answer(blocks(found), found)
