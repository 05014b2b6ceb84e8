"""Pulls raw samples from Prometheus, a span of time at once, from where the last pull ended."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.pipeline.discovery import Candidate
from fleetgauge.ingest.pipeline.ingesting import FileOutcome, ingest
from fleetgauge.ingest.pull import prometheus_server
from fleetgauge.ingest.pull.prometheus_server import PrometheusServer, TooMuchError
from fleetgauge.ingest.pull.result import Pull
from fleetgauge.warehouse.errors import UsageError
from fleetgauge.warehouse.files.scratch import scratch_folder
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.resume_points import resume_point, save_resume_point

DEFAULT_SELECTOR = '{__name__=~"DCGM_.+|node_infiniband_.+|node_edac_.+"}'
_FIRST_PULL = timedelta(days=1)
# A scrape is stamped when it starts, and stored when it ends.
_SETTLING = timedelta(minutes=2)
_FIRST_SPAN_S, _SHORTEST_SPAN_S, _LONGEST_SPAN_S = 3_600, 10, 86_400
_NO_SERIES = re.compile(rb'"result"\s*:\s*(\[\s*\]|null)')


def pull_prometheus(
    workspace: Workspace,
    url: str,
    *,
    since: date | None = None,
    until: date | None = None,
    selectors: Sequence[str] = (),
    token_variable: str = "FLEETGAUGE_PROMETHEUS_TOKEN",
    cluster: str | None = None,
    progress: Progress = silent,
) -> Pull:
    """Ingest the samples from `since` up to `until`, without building. Times with no zone are UTC.

    Each span is committed as it arrives, so a pull that fails or is killed keeps what it had.
    """
    options = ReadOptions(format="prometheus-json", cluster=cluster)
    settled = datetime.now(UTC).replace(microsecond=0) - _SETTLING
    end = min(_in_utc(until), settled) if until else settled
    if since and _in_utc(since) >= end:
        raise UsageError("--from must be in the past, and before --to.")
    outcomes: list[FileOutcome] = []
    feeds = []
    with (
        closing(PrometheusServer(url, token_variable)) as server,
        scratch_folder() as folder,
    ):
        answer = folder / "answer.json"
        for selector in dict.fromkeys(selectors or [DEFAULT_SELECTOR]):
            feed = _feed_name(server, selector, cluster)
            feeds.append(feed)
            reached = resume_point(workspace, feed)
            start = _in_utc(since or reached or end - _FIRST_PULL)
            for first, last in _fetch_spans(server, selector, start, end, answer, progress):
                label = f"{feed} from {first:%Y-%m-%dT%H:%M:%SZ}"
                outcomes += ingest(workspace, [Candidate(answer, label=label)], options)
                if outcomes[-1].status == "refused":
                    break
                # Move the resume point only forwards, and never across a period that wasn't pulled.
                if reached is None or start <= _in_utc(reached) < last:
                    save_resume_point(workspace, feed, last)
    return Pull(outcomes, _newest_sample(workspace, feeds))


def _fetch_spans(
    server: PrometheusServer,
    selector: str,
    start: datetime,
    end: datetime,
    answer: Path,
    progress: Progress,
) -> Iterator[tuple[datetime, datetime]]:
    """Yield each span that has samples, once they are in `answer`."""
    first, span_s, longest_s = start, _FIRST_SPAN_S, _LONGEST_SPAN_S
    while first < end:
        progress("Pulling from Prometheus", round((first - start) / (end - start) * 100), 100)
        last = min(first + timedelta(seconds=span_s), end)
        try:
            server.fetch(selector, first, last, answer)
        except TooMuchError as error:
            asked_s = int((last - first).total_seconds())
            if asked_s <= _SHORTEST_SPAN_S:
                cause = f"{error}, even for {asked_s} s of samples; ask for less with --match"
                raise server.failure(cause) from None
            span_s = longest_s = asked_s // 2
            continue
        with answer.open("rb") as file:
            is_empty = _NO_SERIES.search(file.read(4096))
        if answer.stat().st_size < prometheus_server.RESPONSE_BYTES / 4:
            span_s = min(span_s * 2, _LONGEST_SPAN_S if is_empty else longest_s)
        if not is_empty:
            yield first, last
        first = last


def _feed_name(server: PrometheusServer, selector: str, cluster: str | None) -> str:
    chosen = "" if selector == DEFAULT_SELECTOR else f" {selector}"
    return f"{server.url}{chosen}" + (f" for {cluster}" if cluster else "")


def _newest_sample(workspace: Workspace, feeds: list[str]) -> datetime | None:
    labels = tuple(f"{feed} from " for feed in feeds)
    pulled = (source for source in workspace.sources() if source.path.startswith(labels))
    newest = max((p.last_at for s in pulled for p in s.parts if p.last_at), default=None)
    return newest and newest.replace(tzinfo=UTC)


def _in_utc(moment: date) -> datetime:
    exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    aware = exact.astimezone(UTC) if exact.tzinfo else exact.replace(tzinfo=UTC)
    return aware.replace(microsecond=0)
