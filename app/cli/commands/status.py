from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from typing import Annotated

import typer

from fleetgauge import analytics
from fleetgauge.analytics import Goodput, Group, Scope, Status
from fleetgauge.analytics.rates import gates
from fleetgauge.analytics.scope import is_simulated
from fleetgauge.analytics.suite_findings import suite_notes
from fleetgauge.app.cli import fail_under as gating
from fleetgauge.app.cli import output
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import PlatformRequest, Request
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph
from fleetgauge.app.topics.interruptions.listing import unattributed
from fleetgauge.app.topics.reliability import openmetrics
from fleetgauge.app.topics.reliability import status as topic
from fleetgauge.app.topics.reliability.as_json import group_document, status_document
from fleetgauge.warehouse import UsageError, Warehouse


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    OPENMETRICS = "openmetrics"


def status(
    request: PlatformRequest,
    by: Annotated[
        str | None,
        option(
            "DIMENSION",
            "month, class, owner, cluster, job_size, workload, team, firmware[:COMPONENT] "
            "or an inventory column.",
        ),
    ] = None,
    last_days: Annotated[
        int | None, option("N", "The N days before today, or --to.", min=1, max=36_500)
    ] = None,
    result_format: Annotated[
        Format, typer.Option("--format", help="What to print.")
    ] = Format.TABLE,
    fail_under: Annotated[
        list[str] | None,
        option(
            "FIGURE=VALUE",
            "A floor for mtbi (GPU-hours; the default), availability or goodput. Exits with "
            "3 under it, and 4 if the figure is unknown or the data stale. Repeat it as needed.",
        ),
    ] = None,
    max_age_days: Annotated[
        int, typer.Option(min=0, help="For --fail-under: the most days with no record at the end.")
    ] = 1,
) -> None:
    """Show the headline figures: MTBI, interruption rate, availability and goodput.

    Example: fleetgauge status --from 2026-03-01 --to 2026-04-01 --by platform
    """
    if request.as_json and result_format is Format.OPENMETRICS:
        raise UsageError("Give --json or --format openmetrics, not both.")
    least = [gating.parse_floor(text) for text in fail_under or []]
    today = datetime.now(UTC).date()
    scope = request.scope if last_days is None else _last_days(request, last_days, today)
    with request.open() as warehouse:
        found = analytics.status(warehouse, scope)
        gaps = analytics.attribution_gaps(warehouse, scope)
        goodput = analytics.goodput(warehouse, scope)
        effective = analytics.effective_throughput(warehouse, scope)
        groups = analytics.reliability_by(warehouse, by or "class", scope)
        groups = [g for g in groups if g.basis in {figures.basis for figures in found.by_basis}]
        failed_suites = suite_notes(warehouse, scope)
        gate = None
        if least:
            stale = gates.staleness(warehouse, scope, found, today, max_age_days)
            gate = gates.gate(least, found, goodput, stale, gates.clouded(warehouse, scope))
        if result_format is Format.OPENMETRICS:
            _print_openmetrics(warehouse, scope, found, goodput, by, groups)
    notes = [*found.notes, *failed_suites, *topic.split_notes(groups, by)]
    blocks: list[Block] = [*map(Caveat.of, notes)]
    if result_format is not Format.OPENMETRICS:
        blocks += topic.blocks(found, goodput, effective, by or "class", groups)
        if gaps.unattributed:
            blocks.append(Paragraph(f"Unattributed: {unattributed(gaps)}."))
    document = status_document(found, goodput, effective) | {"unattributed_share": gaps.share}
    document |= {"by": by, "groups": [*map(group_document, groups)]} if by else {}
    document |= {"gate": gate} if gate else {}
    output.answer(
        blocks,
        document | {"notes": notes},
        as_json=request.as_json or result_format is Format.JSON,
        simulated=result_format is Format.TABLE and any(f.simulated for f in found.by_basis),
    )
    if gate and gate.verdict != "passed":
        for sentence in gating.failures(gate):
            output.tell(sentence)
        raise typer.Exit(gating.EXIT_CODES[gate.verdict])


def _last_days(request: Request, days: int, today: date) -> Scope:
    if request.from_day:
        raise UsageError("Give --from or --last-days, not both.")
    end = request.to_day or today
    return replace(request.scope, from_day=end - min(timedelta(days), end - date.min), to_day=end)


def _print_openmetrics(
    warehouse: Warehouse,
    scope: Scope,
    found: Status,
    goodput: Goodput | None,
    dimension: str | None,
    groups: list[Group],
) -> None:
    gauges = openmetrics.Gauges({"cluster": scope.cluster, "platform": scope.platform})
    openmetrics.add_status(gauges, found, goodput)
    openmetrics.add_effective_throughput(gauges, analytics.effective_throughput(warehouse, scope))
    if dimension:
        openmetrics.add_groups(gauges, dimension, groups)
    openmetrics.add_freshness(
        gauges,
        gates.records_end(warehouse, scope),
        is_current=warehouse.is_current(),
        is_simulated=is_simulated(warehouse, scope.cluster),
    )
    print(gauges.text(), end="")
