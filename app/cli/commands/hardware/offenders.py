from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering


def offenders(
    fdr: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of the list that may be chance.")
    ] = 0.05,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """List the nodes that fail more often than the hours that they worked explain.

    Example: fleetgauge hardware offenders --from 2026-01-01
    """
    from fleetgauge.analytics.hardware.offenders import repeat_offenders
    from fleetgauge.app.topics.hardware.offenders import blocks

    with answering(workspace, cluster) as warehouse:
        found = repeat_offenders(warehouse, Scope(from_day, to_day, cluster), fdr)
    output.answer(blocks(found), found, as_json=as_json)
