from dataclasses import asdict

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import answering
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    FromOption,
    JsonOption,
    PlatformOption,
    ToOption,
    WorkspaceOption,
)
from fleetgauge.app.performance_topics import Summary
from fleetgauge.warehouse import Warehouse


def network(
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    platform: PlatformOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Count the backend network's link flaps by tier and building, and those that stopped a job.

    Example: fleetgauge performance network --from 2026-03-01
    """
    from fleetgauge.analytics.performance import network as analysis
    from fleetgauge.app.wording import network as wording

    with answering(workspace, cluster) as warehouse:
        report = analysis.network(warehouse, Scope(from_day, to_day, cluster, platform))
    if as_json:
        output.print_json(asdict(report))
    else:
        output.say(wording.answer(report), "bold")
        if stops := report.total and wording.stops(report.total):
            output.say(stops)
        for header, rows in (
            wording.table(report.by_tier, "tier"),
            wording.table(report.by_building, "building"),
            (wording.LINK_HEADER, wording.link_rows(report)),
        ):
            if rows:
                output.say()
                output.print_table(header, rows)
        if report.total and report.total.judged:
            output.say(f"\n{wording.MEANING}")
    for sentence in wording.caveats(report):
        output.warn(sentence)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    from fleetgauge.analytics.performance import network as analysis
    from fleetgauge.app.wording import network as wording

    report = analysis.network(warehouse, scope)
    return Summary(
        wording.answer(report),
        {
            "observed_from": report.observed_from,
            "observed_to": report.observed_to,
            "total": report.total and asdict(report.total),
        },
    )
