from dataclasses import replace
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import answering
from fleetgauge.warehouse import UsageError


def throughput(
    by: Annotated[
        str | None,
        typer.Option(metavar="GROUPING", help="List every run, platform or software version."),
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Set two runs or jobs side by side, per GPU."),
    ] = None,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    platform: options.Platform = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Show tokens/s, TFLOP/s and MFU per GPU, and what versions, size and placement do to them.

    Example: fleetgauge performance throughput --by run
    """
    from fleetgauge.analytics.performance import throughput as analysis
    from fleetgauge.analytics.performance.throughput.paces import require_grouping
    from fleetgauge.app.topics.performance.throughput import blocks

    if by and compare:
        raise UsageError("--by and --compare ask different questions; give one.")
    require_grouping(by or "run")
    scope = Scope(from_day, to_day, cluster, platform)
    with answering(workspace, cluster) as warehouse:
        report = analysis.throughput(warehouse, scope)
        if pair := compare and analysis.compare_runs(warehouse, *compare, scope):
            report = replace(report, comparisons=[pair])
    output.answer(blocks(report, by, pair), report, as_json=as_json)
