from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer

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
from fleetgauge.warehouse import UsageError, Warehouse

if TYPE_CHECKING:
    from fleetgauge.analytics.performance.throughput import RunComparison, ThroughputReport
    from fleetgauge.app.wording.table import Table

_MOST_ROWS = 10


def throughput(
    by: Annotated[
        str | None,
        typer.Option(metavar="GROUPING", help="List every run, platform or software version."),
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Set two runs or jobs side by side, per GPU."),
    ] = None,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: ClusterOption = None,
    platform: PlatformOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show tokens/s, TFLOP/s and MFU per GPU, and what versions, size and placement do to them.

    Example: fleetgauge performance throughput --by run
    """
    from fleetgauge.analytics.performance import throughput as analysis
    from fleetgauge.analytics.performance.throughput.paces import require_grouping
    from fleetgauge.app.wording import throughput as wording
    from fleetgauge.app.wording.throughput_tables import pace_table

    if by and compare:
        raise UsageError("--by and --compare ask different questions; give one.")
    require_grouping(by or "run")
    scope = Scope(from_day, to_day, cluster, platform)
    with answering(workspace, cluster) as warehouse:
        report = analysis.throughput(warehouse, scope)
        if compare:
            report = replace(
                report, comparisons=[analysis.compare_runs(warehouse, *compare, scope)]
            )
    if as_json:
        output.print_json(asdict(report))
    elif compare:
        output.say(wording.comparison(report.comparisons[0]), "bold")
        _print_comparison(report.comparisons[0])
    elif by and report.runs:
        table = pace_table(report, by)
        output.print_table(table.header, table.rows)
    else:
        _print_report(report)
    for sentence in wording.caveats(report):
        output.warn(sentence)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    from fleetgauge.analytics.performance import throughput as analysis
    from fleetgauge.app.wording import throughput as wording

    report = analysis.throughput(warehouse, scope)
    changes = [asdict(each) for each in report.version_changes if each.verdict != "undecided"]
    return Summary(
        wording.answer(report),
        {
            "runs": len(report.runs),
            "effective": report.effective and asdict(report.effective),
            "version_changes": changes,
        },
    )


def _print_report(report: "ThroughputReport") -> None:
    from fleetgauge.app.wording import effective, throughput_tables
    from fleetgauge.app.wording import throughput as wording

    answer = wording.answer(report)
    output.say(answer, "bold")
    if not report.runs:
        return
    for each in report.comparisons:
        if (sentence := wording.comparison(each)) != answer:
            output.say(f"\n{sentence}", "bold")
        _print_comparison(each)
    if (summary := effective.summary(report.effective)) not in answer:
        output.say(f"\nEffective throughput: {summary}.")
    groupings = ["run"] * (len(report.runs) != 2 or not report.comparisons)
    groupings += ["platform"] * (len(report.runs) > 2)
    groupings += ["software"] * (len(report.software) > len(report.platforms))
    for by in groupings:
        _print_table(throughput_tables.pace_table(report, by), f"--by {by}")
    for table in throughput_tables.effect_tables(report):
        _print_table(table, "--json")


def _print_comparison(found: "RunComparison") -> None:
    from fleetgauge.app.wording.throughput import likeness
    from fleetgauge.app.wording.throughput_tables import comparison_table

    table = comparison_table(found)
    output.say()
    output.print_table(table.header, table.rows)
    output.say("\n" + "\n".join(likeness(found)))


def _print_table(table: "Table", option_for_all: str) -> None:
    output.say(f"\n{table.title}", "bold")
    if not table.rows:
        output.say(f"  Unknown. {table.note}")
        return
    output.print_table(table.header, table.rows[:_MOST_ROWS])
    if (more := len(table.rows) - _MOST_ROWS) > 0:
        output.say(f"And {more:,} more; {option_for_all} lists them all.")
