from dataclasses import replace
from typing import Annotated

from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import PlatformRequest
from fleetgauge.warehouse import UsageError


def throughput(
    request: PlatformRequest,
    by: Annotated[
        str | None, option("GROUPING", "List every run, platform or software version.")
    ] = None,
    compare: Annotated[
        tuple[str, str] | None, option("A B", "Set two runs or jobs side by side, per GPU.")
    ] = None,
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
    with request.answering() as warehouse:
        report = analysis.throughput(warehouse, request.scope)
        if pair := compare and analysis.compare_runs(warehouse, *compare, request.scope):
            report = replace(report, comparisons=[pair])
    request.answer(blocks(report, by, pair), report)
