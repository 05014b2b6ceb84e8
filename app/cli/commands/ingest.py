from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.build import build_with_progress
from fleetgauge.app.cli.commands.sources import warn_of_unlisted_files
from fleetgauge.app.cli.ingest_report import print_summary, report_problems
from fleetgauge.app.cli.options import option
from fleetgauge.app.topics.data_quality import files
from fleetgauge.warehouse import FleetgaugeError, UsageError, Workspace
from fleetgauge.warehouse.workspace.own_code import OwnCode

if TYPE_CHECKING:
    from fleetgauge.ingest import FileOutcome


def _list_formats(is_asked: bool) -> None:
    if is_asked:
        from fleetgauge.ingest import format_names

        output.say("\n".join(format_names()))
        raise typer.Exit


def ingest(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders or -.")],
    format_name: Annotated[
        str | None, option("NAME", "The format, where detection fails.", "--format")
    ] = None,
    cluster: Annotated[str | None, option("NAME", "For rows that name none.", "--cluster")] = None,
    timezone: Annotated[str | None, option("ZONE", "For times that carry none.")] = None,
    node: Annotated[
        str | None, option("NAME", "For a file about one node; {stem} or {parent} of its path.")
    ] = None,
    job: Annotated[str | None, option("ID", "For a file about one job.")] = None,
    as_of: Annotated[
        datetime | None, option("TIME", "When the export was made.", parser=options.parse_time)
    ] = None,
    start_date: Annotated[
        date | None, option("DATE", "When the records begin.", parser=options.parse_day)
    ] = None,
    boot_time: Annotated[
        datetime | None,
        option("TIME", "For times in seconds since boot.", parser=options.parse_time),
    ] = None,
    nodes: Annotated[int | None, option("N", "The size of a fleet with no inventory.")] = None,
    gpus_per_node: Annotated[int | None, option("N", "Goes with --nodes.")] = None,
    time_unit: Annotated[
        str | None, option("UNIT", "Of relative times: seconds, hours, days, years, ...")
    ] = None,
    mappings: Annotated[
        list[str] | None, option("FIELD=COLUMN", "Which column holds a field.", "--map")
    ] = None,
    columns: Annotated[str | None, option("A,B,...", "For a file with no header.")] = None,
    date_order: Annotated[str | None, option("ORDER", "For 01/02/26: dmy, mdy or ymd.")] = None,
    decimal_mark: Annotated[str | None, option("MARK", "For 1,234: point or comma.")] = None,
    encoding: Annotated[str | None, option("NAME", "Of text, such as gbk or cp1251.")] = None,
    select: Annotated[
        str | None, option("SQL", "Reshape a table with one SELECT over its cells, as `rows`.")
    ] = None,
    max_reject_share: Annotated[
        float | None, option("SHARE", "Refuse a file with more rejects than this, 0 to 1.")
    ] = None,
    data_docs: options.DataDocs = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="A table is the whole record: drop earlier versions.")
    ] = False,
    append: Annotated[
        bool, typer.Option("--append", help="A table is a partial export: add to earlier versions.")
    ] = False,
    reset_options: Annotated[
        bool, typer.Option("--reset-options", help="Drop the options that a file was read with.")
    ] = False,
    no_build: options.NoBuild = False,
    list_formats: Annotated[
        bool,
        typer.Option("--list-formats", callback=_list_formats, is_eager=True, help="List them."),
    ] = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Read files, check them, and build. Formats are detected.

    Example: fleetgauge ingest inventory.csv faults.xlsx exports/
    """
    from fleetgauge import ingest as ingesting

    read_options = ingesting.ReadOptions(
        replace=replace,
        append=append,
        reset_options=reset_options,
        format=format_name,
        cluster=cluster,
        timezone=timezone,
        node=node,
        job=job,
        as_of=as_of,
        start_date=start_date,
        boot_time=boot_time,
        nodes=nodes,
        gpus_per_node=gpus_per_node,
        time_unit=time_unit,
        map=_columns_by_field(mappings or []),
        columns=tuple(columns.split(",")) if columns else (),
        date_order=date_order,
        decimal_mark=decimal_mark,
        encoding=encoding,
        select=select,
    )
    with output.showing_progress() as progress:
        outcomes = ingesting.ingest(
            Workspace(workspace),
            paths,
            read_options,
            max_reject_share=max_reject_share,
            data_docs=data_docs,
            progress=progress,
        )
    report_and_build(outcomes, workspace, as_json=as_json, no_build=no_build)
    if all(outcome.status == "skipped" for outcome in outcomes):
        raise FleetgaugeError("No file there is in a known format, so nothing was ingested.")


def report_and_build(
    outcomes: Sequence["FileOutcome"], workspace: Path, *, as_json: bool, no_build: bool
) -> None:
    """Say what became of each file, build what came in, and fail if any file was refused."""
    report_problems(outcomes, workspace)
    warn_of_unlisted_files(Workspace(workspace))
    output.answer([files.just_read(outcomes)], [*map(outcome_document, outcomes)], as_json=as_json)
    has_read = any(outcome.source for outcome in outcomes)
    if has_read and not no_build:
        build_with_progress(workspace, OwnCode.RUN)
    if has_read and not as_json:
        print_summary(outcomes, workspace)
    if any(outcome.status == "refused" for outcome in outcomes):
        raise typer.Exit(1)


def _columns_by_field(mappings: Sequence[str]) -> dict[str, str]:
    from fleetgauge.ingest.plain.header import bare

    columns: dict[str, str] = {}
    for mapping in mappings:
        field, _, column = mapping.partition("=")
        if not field or not column:
            raise UsageError(f"--map {mapping} needs the form FIELD=COLUMN, such as node=hostname.")
        if bare(field) in map(bare, columns):
            raise UsageError(
                f"--map names {field} twice, but a field takes one column. To merge columns, use "
                f'--select, as in "select *, coalesce(a, b) as {field} from rows".'
            )
        columns[field] = column
    return columns


def outcome_document(outcome: "FileOutcome") -> dict[str, object]:
    facts = ("source_id", "format", "rows", "rejected", "rejects_file")
    return {
        "file": outcome.file,
        "status": outcome.status,
        **{name: getattr(outcome.source, name, None) for name in facts},
        "warnings": outcome.warnings,
        "error": outcome.error,
    }
