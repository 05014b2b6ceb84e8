from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fleetgauge.analytics.suite_findings import as_finding
from fleetgauge.app import wording
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.build import build_with_progress
from fleetgauge.app.cli.commands.ingest import outcome_document
from fleetgauge.app.cli.commands.review import review_last_week
from fleetgauge.app.cli.commands.sources import warn_of_unlisted_files
from fleetgauge.app.cli.ingest_report import report_problems
from fleetgauge.app.topics.data_quality import files
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.workspace.own_code import OwnCode

if TYPE_CHECKING:
    from fleetgauge.ingest import FeedOutcome


def refresh(
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
    review: Annotated[
        bool,
        typer.Option("--review", help="Then write the review of the last week that has ended."),
    ] = False,
    data_docs: options.DataDocs = None,
) -> None:
    """For cron: read every source, build, and run the suites. Fails if any is stale or broken.

    Example: fleetgauge refresh --workspace /srv/fleetgauge
    """
    from fleetgauge.ingest import refresh_feeds

    with output.showing_progress() as progress:
        feeds = refresh_feeds(Workspace(workspace), progress=progress)
    warn_of_unlisted_files(Workspace(workspace))
    for feed in feeds:
        report_problems([file for file in feed.files if file.status != "unchanged"], workspace)
        if feed.problem:
            output.complain(f"Source {feed.name}: {feed.problem}")
    output.answer([files.refreshed(feeds)], [*map(_document, feeds)], as_json=as_json)
    build_with_progress(workspace, OwnCode.RUN)
    are_suites_met = _run_suites(workspace, data_docs)
    if review:
        review_last_week(workspace)
    if any(feed.problem for feed in feeds) or not are_suites_met:
        raise typer.Exit(1)


def _run_suites(workspace: Path, data_docs: Path | None) -> bool:
    from fleetgauge.ingest.quality.built_tables import run_suites

    with Warehouse.open(workspace) as warehouse:
        findings = [as_finding(failure) for failure in run_suites(warehouse, data_docs)]
    for finding in findings:
        (output.complain if finding.fails_check else output.warn)(wording.note(finding))
    return not any(finding.fails_check for finding in findings)


def _document(feed: "FeedOutcome") -> dict[str, object]:
    return {
        "source": feed.name,
        "status": files.feed_status(feed),
        "problem": feed.problem,
        "newest_at": feed.newest_at,
        "files": [outcome_document(file) for file in feed.files],
    }
