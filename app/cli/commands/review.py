from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fleetgauge.app import wording
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.options import option
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph, Verdict
from fleetgauge.warehouse import Workspace

if TYPE_CHECKING:
    from fleetgauge.analytics.review import Review
    from fleetgauge.app.review.writing import Written


def review(
    week: Annotated[
        str | None,
        option(
            "WEEK",
            "An ISO week, or a day of it. By default, the last that has ended in the records.",
            "--week",
        ),
    ] = None,
    files: Annotated[
        list[Path] | None,
        option(
            "FILE",
            "A .html, .md or .xlsx file; give it once for each. By default, HTML in the "
            "workspace's reports/.",
            "--output",
        ),
    ] = None,
    draft: Annotated[
        bool, typer.Option("--draft", help="Don't keep its figures for later reviews to check.")
    ] = False,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Write the weekly review: how we are doing, what changed, why, and what to do.

    Example: fleetgauge review --week 2026-W10 --output review.xlsx
    """
    from fleetgauge.analytics.review import Week
    from fleetgauge.app.review import opening
    from fleetgauge.app.review.writing import write_review

    asked = None if week is None else Week.parse(week)
    with output.showing_progress() as progress:
        written = write_review(
            Workspace(workspace), asked, cluster, files or (), is_draft=draft, progress=progress
        )
    found = written.review
    summary = opening.summary(found)
    blocks: list[Block] = [
        Verdict(f"Review of {found.week}"),
        *(Paragraph(text, "lead") for text in (*summary, _outcome(written))),
        *map(Caveat, (*opening.warnings(found), *map(wording.note, found.cautions))),
    ]
    output.answer(blocks, _document(written, summary), as_json=as_json, simulated=found.simulated)
    if asked is None:
        _warn_if_behind(found)


def review_last_week(workspace: Path) -> None:
    """For the commands that write one on their way, and have an answer of their own."""
    from fleetgauge.app.review.writing import write_review

    with output.showing_progress() as progress:
        written = write_review(Workspace(workspace), progress=progress)
    output.tell(f"The review of {written.review.week} is in {written.files[0]}")
    _warn_if_behind(written.review)


def _warn_if_behind(found: "Review") -> None:
    """Once records stop coming, a weekly cron job would quietly issue the same week for ever."""
    last_week = found.week.of(datetime.now(UTC).date()).plus(-1)
    if found.records_to and found.week < last_week and not found.simulated:
        output.warn(
            f"The records end on {found.records_to - timedelta(days=1)}, so this reviews "
            f"{found.week}; ingest newer ones for last week, {last_week}."
        )


def _outcome(written: "Written") -> str:
    issue = written.review.issue
    if not written.is_published:
        edition = "a draft"
    else:
        edition = f"edition {issue.number}" + ("" if issue.is_new else " again")
    return f"Wrote {edition} to {', '.join(map(str, written.files))}"


def _document(written: "Written", summary: list[str]) -> dict[str, object]:
    found = written.review
    lists = (
        *("headline", "lasting", "clusters", "drivers", "incidents", "accounts", "changes"),
        "decisions",
        *("spare_cover", "actions"),
    )
    return {
        "week": str(found.week),
        "from": found.week.monday,
        "to": found.week.end,
        "cluster": found.cluster,
        "partial": bool(found.partial),
        "simulated": found.simulated,
        "files": written.files,
        "edition": found.issue.number if written.is_published else None,
        "summary": summary,
        **{name: getattr(found, name) for name in lists},
        "restatements": [asdict(r) | {"week": str(r.week)} for r in found.issue.restatements],
        "gaps": found.gaps,
        "notes": [*found.partial, *found.cautions, *found.doubts],
    }
