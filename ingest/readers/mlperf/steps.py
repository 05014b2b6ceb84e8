"""A run's training steps: from its step records or, where it has none, from its blocks."""

from collections.abc import Iterator
from dataclasses import dataclass

from fleetgauge.ingest.readers.mlperf.entries import Entry, Run, number, whole


@dataclass(frozen=True, slots=True)
class Steps:
    line: int
    started_at: float
    ended_at: float
    step: int
    """The last one, counted from 1."""
    count: int
    step_s: float


def steps_of(run: Run) -> list[Steps]:
    return list(_recorded(run)) or list(_blocks(run))


def _recorded(run: Run) -> Iterator[Steps]:
    """The steps that were logged singly. A block's mean has a `train_step_time`, but no loss."""
    free_from, done = run.first.get("run_start", run.entries[0]).at, 0
    for entry in run.entries:
        stats = entry.value if entry.key == "tracked_stats" else None
        if not isinstance(stats, dict) or "reduced_train_loss" not in stats:
            continue
        step_s, index = number(stats.get("train_step_time")), whole(entry.metadata.get("step"))
        # Every rank may report a step, and warm-up comes before the clock starts.
        if not step_s or index is None or index < done or entry.at < free_from:
            continue
        # A run that resumes begins at any step.
        count = index + 1 - done if done else 1
        started_at = max(entry.at - count * step_s, free_from)
        yield Steps(entry.line, started_at, entry.at, index + 1, count, step_s)
        free_from, done = entry.at, index + 1


def _blocks(run: Run) -> Iterator[Steps]:
    """A block is the training between two evaluations."""
    start, done = None, 0
    for entry in run.entries:
        if entry.key == "block_start":
            start = entry
        elif entry.key == "block_stop" and start:
            count = _steps_between(start, entry, run.count("global_batch_size"))
            if count > 0 and entry.at > start.at:
                done += count
                step_s = (entry.at - start.at) / count
                yield Steps(entry.line, start.at, entry.at, done, count, step_s)
            start = None


def _steps_between(start: Entry, stop: Entry, batch: int | None) -> int:
    first, last = (whole(entry.metadata.get("step")) for entry in (start, stop))
    if first is not None and last is not None:
        return last - first
    first, last = (whole(entry.metadata.get("samples_count")) for entry in (start, stop))
    if first is None or last is None or not batch:
        return 0
    # Some log the samples so far, and others the block's own at both ends.
    return round((last - first or last) / batch)
