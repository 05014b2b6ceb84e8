"""`pull slurm`: the jobs and node events since the last pull, and the nodes as they are now."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.pipeline.discovery import Candidate
from fleetgauge.ingest.pipeline.ingesting import FileOutcome, ingest
from fleetgauge.ingest.pull import slurm_commands as slurm
from fleetgauge.ingest.pull.result import Pull
from fleetgauge.warehouse.errors import UsageError
from fleetgauge.warehouse.files.scratch import scratch_folder
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.sql_text import file_pattern
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.resume_points import resume_point, save_resume_point

FIRST_PULL = timedelta(days=90)
# slurmdbd holds a query's whole answer in memory, and may refuse a long range.
WINDOW = timedelta(days=7)
# A window includes every job that ran in it, so a running job is fetched again until it ends. The
# overlap catches records that reach the database late.
OVERLAP = timedelta(hours=1)


@dataclass
class _Feed:
    """One kind of record, with a resume point of its own."""

    name: str
    command: Callable[[datetime, datetime], list[str]]
    windows: list[tuple[datetime, Candidate | None]] = field(default_factory=list)
    """The end of each window that was fetched, and its file unless it was empty."""
    continues: bool = True
    """Whether these windows join on to what was pulled before."""


def pull_slurm(
    workspace: Workspace,
    *,
    since: datetime | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Pull:
    """Export and ingest, without building. One export that fails doesn't hold back the others.

    `since` is in UTC unless it has a zone. `cluster` is Slurm's name for it; by default, the local.
    """
    now = datetime.now(UTC).replace(microsecond=0)
    since = since and since.replace(tzinfo=since.tzinfo or UTC).astimezone(UTC)
    if since and since >= now:
        raise UsageError(f"--from {since:%Y-%m-%d} is in the future; give an earlier day.")
    if cluster is not None and not re.fullmatch(r"\w[\w.-]*", cluster):
        raise UsageError(f"--cluster is '{cluster}'; give the name that Slurm has for one cluster.")
    release, local = slurm.installed_release(), slurm.local_cluster()
    remote = None if cluster == local else cluster
    name = f"slurm:{cluster}" if cluster else "slurm"
    feeds = [
        _Feed(f"{name} jobs", lambda start, end: slurm.jobs_command(release, start, end, remote)),
        _Feed(f"{name} events", lambda start, end: slurm.events_command(start, end, remote)),
    ]
    with scratch_folder() as folder:
        failures = [_fetch(workspace, feed, since, now, folder, progress) for feed in feeds]
        files = [file for feed in feeds for _, file in feed.windows if file]
        options = ReadOptions(cluster=cluster or local, timezone="UTC")
        outcomes = ingest(workspace, files, options, progress=progress) if files else []
        for feed in feeds:
            _advance(workspace, feed, outcomes)
        newest_at = _newest_job_record(workspace, f"{name} newest", outcomes)
        outcomes += _pull_nodes(workspace, name, remote, options.cluster, folder, progress)
    return Pull([*outcomes, *filter(None, failures)], newest_at)


def _fetch(
    workspace: Workspace,
    feed: _Feed,
    since: datetime | None,
    now: datetime,
    folder: Path,
    progress: Progress,
) -> FileOutcome | None:
    """Fetch windows from the oldest, and return the failure that stopped it, if any."""
    reached = resume_point(workspace, feed.name)
    first = since or (min(reached, now) - OVERLAP if reached else now - FIRST_PULL)
    feed.continues = reached is None or first <= reached
    windows = list(_windows(first, now))
    for done, (start, end) in enumerate(windows):
        progress(f"Exporting {feed.name}", done, len(windows))
        command = feed.command(start, end)
        label = f"{feed.name} {slurm.spelled(start)} to {slurm.spelled(end)}"
        file = Candidate(folder / f"{command[0]}-{done}.psv", label=label)
        try:
            slurm.export(command, file.path)
        except slurm.SlurmError as error:
            return FileOutcome(label, "refused", error=str(error))
        feed.windows.append((end, file if slurm.holds_rows(file.path) else None))
    return None


def _windows(start: datetime, end: datetime) -> Iterator[tuple[datetime, datetime]]:
    while start < end:
        yield start, min(start + WINDOW, end)
        start += WINDOW


def _advance(workspace: Workspace, feed: _Feed, outcomes: list[FileOutcome]) -> None:
    """Move the resume point, but not past a window that failed, so the next pull retries it."""
    refused = {outcome.file for outcome in outcomes if outcome.source is None}
    reached = None
    for end, file in feed.windows:
        if file and file.name in refused:
            break
        reached = end
    if reached and feed.continues:
        save_resume_point(workspace, feed.name, reached)


def _newest_job_record(
    workspace: Workspace, key: str, outcomes: list[FileOutcome]
) -> datetime | None:
    """Only job records show whether accounting is alive, since a node snapshot is always new."""
    known = resume_point(workspace, key)
    parts = [part for outcome in outcomes if outcome.source for part in outcome.source.parts]
    files = [file_pattern(workspace.root / part.file) for part in parts if part.table == "jobs"]
    if not files:
        return known
    with duckdb.connect() as db:
        ((found,),) = db.execute(
            "select max(greatest(submitted_at, started_at, ended_at)) "
            f"from read_parquet([{', '.join(files)}], hive_partitioning = false)"
        ).fetchall()
    newest = max(filter(None, (known, found and found.replace(tzinfo=UTC))), default=None)
    if newest:
        save_resume_point(workspace, key, newest)
    return newest


def _pull_nodes(
    workspace: Workspace,
    name: str,
    remote: str | None,
    cluster: str | None,
    folder: Path,
    progress: Progress,
) -> list[FileOutcome]:
    now = datetime.now(UTC).replace(microsecond=0)
    file = Candidate(folder / "nodes.txt", label=f"{name} nodes {slurm.spelled(now)}")
    progress(f"Exporting {name} nodes")
    try:
        slurm.export(slurm.nodes_command(remote), file.path)
    except slurm.SlurmError as error:
        return [FileOutcome(file.name, "refused", error=str(error))]
    options = ReadOptions(cluster=cluster, timezone="UTC", as_of=now)
    return ingest(workspace, [file], options, progress=progress)
