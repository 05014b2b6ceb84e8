"""How a launch went wrong or ended: one event for what thousands of ranks report."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.readers.training.events import Event
from fleetgauge.ingest.readers.training.marks import Mark, Says

_ENDS = (Says.CANCEL, Says.EXIT, Says.SCRIPT_END)
# What the other ranks say when one has died.
_ECHO = re.compile(r"Dist(Backend|Network|Store)Error|NCCL|Connection (reset|closed)|Broken pipe")


def failures(marks: list[Mark], now: float, *, has_trained: bool, is_last: bool) -> Iterator[Event]:
    """The hang and the crash, if any, in a run of marks with no step between them.

    `now` is when the work before them ended. `is_last` means that no work came after.
    """
    watchdogs = [mark for mark in marks if mark.says is Says.WATCHDOG]
    hang = _hang(watchdogs, marks, now, has_trained) if watchdogs else None
    if hang:
        yield hang
    if error := _fatal_error(marks, has_trained, is_last):
        at = error.at or _next_stamp(marks, error) or now
        if hang:
            at = min(at, hang.started_at)
        is_inferred = at != error.at
        yield Event("crash", error.line, at, is_time_inferred=is_inferred, detail=error.detail)


def job_end(marks: list[Mark], now: float) -> Event | None:
    """The job's end, at the launch's last message, with the most specific reason given."""
    ends = [mark for mark in marks if mark.says in _ENDS]
    if not ends:
        return None
    reason = min(ends, key=lambda mark: (_ENDS.index(mark.says), -len(mark.detail or "")))
    stamps = [mark.at for mark in ends if mark.at is not None]
    at = max(stamps if reason.says is Says.CANCEL and stamps else [*stamps, now])
    return Event(
        "job_end", reason.line, at, is_time_inferred=at not in stamps, detail=reason.detail
    )


def _hang(watchdogs: list[Mark], marks: list[Mark], now: float, has_trained: bool) -> Event:
    first = min(watchdogs, key=lambda mark: mark.at or float("inf"))
    timeout_s = first.seconds or 0
    by_last_step = now + timeout_s if has_trained else None
    at = first.at or by_last_step or _next_stamp(marks, first) or now
    return Event(
        "watchdog_timeout",
        first.line,
        at - timeout_s,
        at,
        timeout_s=timeout_s,
        is_time_inferred=first.at is None,
        detail=first.detail,
    )


def _fatal_error(marks: list[Mark], has_trained: bool, is_last: bool) -> Mark | None:
    """Errors that follow a timeout or a cancellation are its effects."""
    said: dict[Says, list[Mark]] = {says: [] for says in Says}
    for mark in marks:
        if mark.says in (Says.WATCHDOG, Says.CANCEL):
            break
        if "SignalException" in (mark.detail or ""):
            break
        said[mark.says].append(mark)
    errors, failed = said[Says.FATAL_EXCEPTION], said[Says.PROCESS_FAILED]
    if not errors and is_last and not said[Says.EXIT]:
        if has_trained:
            errors = said[Says.EXCEPTION] or failed
        elif failed:
            # Start-up prints harmless tracebacks, so here the last one counts.
            errors = [m for m in said[Says.EXCEPTION] if m.line < failed[0].line][-1:] or failed
    return min(errors, key=lambda mark: bool(_ECHO.search(mark.detail or "")), default=None)


def _next_stamp(marks: list[Mark], after: Mark) -> float | None:
    return next((mark.at for mark in marks if mark.line > after.line and mark.at), None)
