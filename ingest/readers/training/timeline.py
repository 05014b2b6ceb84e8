"""Walks through one launch, and times what has no stamp by its neighbours."""

from math import isnan, nan

import numpy as np

from fleetgauge.ingest.readers.training import endings
from fleetgauge.ingest.readers.training.checkpoints import Transfer, with_transfers
from fleetgauge.ingest.readers.training.events import Event
from fleetgauge.ingest.readers.training.launches import Launch
from fleetgauge.ingest.readers.training.marks import Mark, Says
from fleetgauge.ingest.readers.training.step_spans import StepSpans

_SET_THE_TIME = (Says.SCRIPT_START, Says.LAUNCH, Says.PHASE, Says.TRAINING_START)


class Timeline:
    """Adds the launch's steps to `spans`, and keeps its other rows in `events`."""

    def __init__(self, launch: Launch, spans: StepSpans) -> None:
        self.events: list[Event] = []
        self._launch, self._spans = launch, spans
        self._entries = with_transfers(launch)
        self._runs = launch.runs
        self._interval = launch.interval
        self._runs_done = 0
        self._since_work: list[Mark] = []
        self._has_trained = False

    def walk(self) -> None:
        self._spans.done = nan
        self._open()
        for position, entry in enumerate(self._entries):
            if isinstance(entry, range):
                self._train(entry)
            elif isinstance(entry, Transfer):
                self._transfer(entry, position)
            else:
                self._note(entry)
        self._close()

    def _open(self) -> None:
        """Time the launch's start. Its phases are not always printed in time order."""
        opening, stamps = self._launch.opening, []
        if opening is None:
            return
        for position, entry in enumerate(self._entries):
            if isinstance(entry, range):
                stamps.append(self._next_time(position - 1) or nan)
                break
            if isinstance(entry, Mark) and entry.at and entry.line >= opening.line:
                stamps.append(entry.at)
        at = opening.at or min((s for s in stamps if not isnan(s)), default=self._spans.now)
        self._spans.now = at
        start = Event("job_start", opening.line, at, is_time_inferred=opening.at is None)
        start.checkpoint_dir = self._launch.settings.get("folder")
        self.events.append(start)

    def _note(self, mark: Mark) -> None:
        spans = self._spans
        self._since_work.append(mark)
        is_start_up = mark.says is Says.CLOCK and not self._has_trained
        if mark.at and (mark.says in _SET_THE_TIME or is_start_up):
            spans.now = max(spans.now, mark.at)
        if mark.says is Says.TRAINING_START and not self._is_repeated_start():
            self._settle(is_last=False)
            self.events.append(Event("training_start", mark.line, mark.at or spans.now))
            self.events[-1].is_time_inferred = mark.at is None
            self._has_trained = True
            if mark.step is not None:
                spans.done = mark.step

    def _is_repeated_start(self) -> bool:
        is_latest = bool(self.events) and self.events[-1].event == "training_start"
        return is_latest and not self._runs_done

    def _train(self, run: range) -> None:
        self._settle(is_last=False)
        self._spans.add_lines(run, self._interval)
        self._runs_done += 1
        self._has_trained = True

    def _transfer(self, transfer: Transfer, position: int) -> None:
        spans = self._spans
        if transfer.is_save:
            self._reach(transfer)
        elif transfer.has_ended:
            self._settle(is_last=False)
            if transfer.step is None and self._runs_done < len(self._runs):
                resumed_at = int(spans.lines.step[self._runs[self._runs_done][0]])
                transfer.step = max(resumed_at - self._interval, 0)
            spans.done = nan if transfer.step is None else transfer.step
        start, end = self._times(transfer, position)
        event = Event("checkpoint" if transfer.is_save else "restore", transfer.line, start, end)
        event.step, event.succeeded = transfer.step, transfer.has_ended or None
        event.checkpoint_dir = transfer.folder or self._launch.settings.get("folder")
        event.is_time_inferred = transfer.started_at is None and transfer.ended_at is None
        event.is_blocking, event.detail = transfer.is_save or None, transfer.detail
        self.events.append(event)
        spans.now = start if end is None else end
        if transfer.is_async and end is not None:
            self._add_background(event, transfer.background_end)

    def _reach(self, save: Transfer) -> None:
        spans = self._spans
        if save.step is None:
            save.step = None if isnan(spans.done) else int(spans.done)
        elif self._runs:
            is_more = self._runs_done < len(self._runs)
            like = self._runs[self._runs_done][0] if is_more else self._runs[-1][-1]
            began_at = save.ended_at and save.ended_at - (save.seconds or 0)
            spans.add_unlogged(like, save.step, save.started_at or began_at)

    def _times(self, transfer: Transfer, position: int) -> tuple[float, float | None]:
        start, end, seconds = transfer.started_at, transfer.ended_at, transfer.seconds
        now = self._spans.now
        if not transfer.has_ended:
            return start or now, None
        if end is not None:
            return min(start or end - (seconds or 0), end), end
        if start is not None or transfer.is_save:
            start = start or now
            if seconds is not None:
                return start, start + seconds
            return start, max(start, self._next_time(position) or start)
        end = max(self._next_time(position) or now + (seconds or 0), now)
        return max(end - (seconds or 0), now), end

    def _next_time(self, position: int) -> float | None:
        """When the next thing after an entry began, if the log says."""
        for index in range(position + 1, len(self._entries)):
            entry = self._entries[index]
            if isinstance(entry, range):
                at = self._spans.start_of(entry[0], self._interval)
                return None if isnan(at) else at
            if isinstance(entry, Transfer):
                return entry.started_at
            if entry.says is not Says.CLOCK:
                return entry.at if entry.says in _SET_THE_TIME else None
        return None

    def _add_background(self, blocking: Event, end: Mark | None) -> None:
        start = self._spans.now
        event = Event("checkpoint", blocking.source_line, start, step=blocking.step)
        event.is_blocking, event.checkpoint_dir = False, blocking.checkpoint_dir
        if end:
            event.source_line, event.succeeded = end.line, True
            event.ended_at = max(start, end.at or self._stamp_before(end.line) or start)
            event.is_time_inferred = end.at is None
        self.events.append(event)

    def _stamp_before(self, line: int) -> float | None:
        lines = self._spans.lines
        index = int(np.searchsorted(lines.line, line)) - 1
        return None if index < 0 or isnan(lines.at[index]) else float(lines.at[index])

    def _settle(self, *, is_last: bool) -> list[Event]:
        """Judge the errors since the last work, now that it is known whether more followed."""
        marks, self._since_work = self._since_work, []
        now, has_trained = self._spans.now, self._has_trained
        found = list(endings.failures(marks, now, has_trained=has_trained, is_last=is_last))
        if is_last and (end := endings.job_end(marks, now)):
            found.append(end)
        self.events += found
        return found

    def _close(self) -> None:
        if last_words := self._settle(is_last=True):
            self._spans.now = max(event.ended_at or event.started_at for event in last_words)
            for event in self.events:
                if event.event in ("checkpoint", "restore") and event.succeeded is None:
                    event.succeeded = False
