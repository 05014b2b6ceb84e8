"""Reads every source that the settings list, and judges whether each is still alive."""

import glob
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.pipeline.ingesting import FileOutcome, ingest
from fleetgauge.ingest.pull.result import Pull
from fleetgauge.warehouse.errors import DataError, FleetgaugeError
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.workspace.feeds import save_feed_problems
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.settings import Feed, FileFeed, PrometheusFeed


@dataclass(frozen=True)
class FeedOutcome:
    name: str
    files: list[FileOutcome]
    newest_at: datetime | None
    error: str | None = None
    staleness: str | None = None

    @property
    def problem(self) -> str | None:
        return self.error or self.staleness


def refresh_feeds(
    workspace: Workspace, *, now: datetime | None = None, progress: Progress = silent
) -> list[FeedOutcome]:
    """Ingest each feed, going on past one that fails. The caller builds."""
    workspace.require()
    feeds = workspace.settings().sources
    if not feeds:
        cause = "it lists no [[sources]] to refresh; add one, as its comments show"
        raise DataError(workspace.settings_file, cause)
    with workspace.lock(progress):
        outcomes = [_refresh(workspace, feed, now or datetime.now(UTC), progress) for feed in feeds]
        save_feed_problems(workspace, {o.name: o.problem for o in outcomes if o.problem})
    return outcomes


def _refresh(workspace: Workspace, feed: Feed, now: datetime, progress: Progress) -> FeedOutcome:
    progress(f"Refreshing {feed.name}")
    try:
        pull = _fetch(workspace, feed, progress)
    except (FleetgaugeError, OSError) as error:
        return FeedOutcome(feed.name, [], None, str(error))
    newest_at = pull.newest_at and pull.newest_at.replace(tzinfo=pull.newest_at.tzinfo or UTC)
    refused = (outcome.error for outcome in pull.outcomes if outcome.status == "refused")
    staleness = _staleness(feed, newest_at, now)
    return FeedOutcome(feed.name, pull.outcomes, newest_at, next(refused, None), staleness)


def _staleness(feed: Feed, newest_at: datetime | None, now: datetime) -> str | None:
    if isinstance(feed, FileFeed) and feed.judge_by == "nothing":
        return None
    if newest_at is None:
        return "It is stale: it has given no record with a time."
    if now - newest_at <= timedelta(hours=feed.max_age_hours):
        return None
    return (
        f"It is stale: it has nothing newer than {newest_at:%Y-%m-%d %H:%M} UTC, and "
        f"max_age_hours is {feed.max_age_hours:g}."
    )


def _fetch(workspace: Workspace, feed: Feed, progress: Progress) -> Pull:
    # Each pull is imported only when a feed needs it.
    if isinstance(feed, FileFeed):
        return _read_files(workspace, feed, progress)
    if isinstance(feed, PrometheusFeed):
        from fleetgauge.ingest.pull.prometheus import pull_prometheus

        return pull_prometheus(
            workspace,
            feed.url,
            selectors=feed.match,
            token_variable=feed.token_variable,
            cluster=feed.cluster,
            progress=progress,
        )
    from fleetgauge.ingest.pull.slurm import pull_slurm

    return pull_slurm(workspace, cluster=feed.cluster, progress=progress)


def _read_files(workspace: Workspace, feed: FileFeed, progress: Progress) -> Pull:
    # Cron starts anywhere, so a relative path is taken from the workspace.
    pattern = str(Path(feed.path).expanduser())
    whole = workspace.root / pattern
    matches = glob.glob(pattern, root_dir=workspace.root, recursive=True)  # noqa: PTH207
    paths = [whole] if whole.exists() else [workspace.root / match for match in sorted(matches)]
    if not paths:
        raise DataError(feed.path, "no file is there; check the export that should write it")
    outcomes = ingest(workspace, paths, _read_options(workspace, feed), progress=progress)
    if all(outcome.status == "skipped" for outcome in outcomes):
        raise DataError(feed.path, "no file there is in a known format; check the export")
    times = (_newest(outcome, feed.judge_by) for outcome in outcomes)
    return Pull(outcomes, max(filter(None, times), default=None))


def _newest(file: FileOutcome, judge_by: str) -> datetime | None:
    if judge_by == "file" or file.source is None or file.modified_at is None:
        return file.modified_at
    last = max((part.last_at for part in file.source.parts if part.last_at), default=None)
    # A record from after its file was written has a wrong clock, and must not keep a feed alive.
    return last and min(last, file.modified_at)


def _read_options(workspace: Workspace, feed: FileFeed) -> ReadOptions:
    given = {"cluster": feed.cluster, **(feed.model_extra or {})}
    if unknown := given.keys() - {option.name for option in fields(ReadOptions)}:
        cause = f"the source {feed.name} has no setting {min(unknown)}; correct or remove it"
        raise DataError(workspace.settings_file, cause)
    try:
        return TypeAdapter(ReadOptions).validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{first['loc'][0]} of the source {feed.name} is wrong: {first['msg']}"
        raise DataError(workspace.settings_file, cause) from None
