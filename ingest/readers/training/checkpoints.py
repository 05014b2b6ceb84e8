"""Gathers the several lines of a save or a load, from any number of ranks, into one."""

from dataclasses import dataclass

from fleetgauge.ingest.readers.training.launches import Launch
from fleetgauge.ingest.readers.training.marks import Mark, Says

_LOADS = (Says.LOAD_START, Says.LOAD_END, Says.LOAD_TIMER)
_SAVES = (Says.SAVE_START, Says.SAVE_HANDED_OFF, Says.SAVE_END, Says.SAVE_TIMER)
_RANKS_AGREE_S = 2


@dataclass(slots=True)
class Transfer:
    """A save or a load, as its lines state it. The times are those for which training waited."""

    is_save: bool
    line: int
    step: int | None
    folder: str | None = None
    started_at: float | None = None
    ended_at: float | None = None
    seconds: float | None = None
    detail: str | None = None
    has_ended: bool = False
    is_async: bool = False
    background_end: Mark | None = None

    def end(self, mark: Mark) -> None:
        if not self.has_ended:
            self.ended_at, self.seconds = mark.at, mark.seconds or self.seconds
        self.has_ended, self.detail = True, mark.detail
        self.step = self.step if mark.step is None else mark.step


def with_transfers(launch: Launch) -> list[Mark | Transfer | range]:
    """The launch's entries, with each save and load in the place of its first line."""
    entries: list[Mark | Transfer | range] = []
    saves: dict[int | None, Transfer] = {}
    latest: Transfer | None = None
    for entry in launch.entries:
        if isinstance(entry, range) or entry.says not in (*_LOADS, *_SAVES):
            entries.append(entry)
            if isinstance(entry, range):
                latest = None
            elif entry.says is Says.TRAINING_START and latest and entry.step is not None:
                latest.step = entry.step
            continue
        is_save = entry.says in _SAVES
        current = latest if latest and latest.is_save == is_save else None
        if entry.says is Says.SAVE_END and entry.seconds is None:
            current = saves.get(entry.step, current)
        if _begins_another(entry, current):
            current = latest = Transfer(is_save, entry.line, entry.step)
            current.is_async = is_save and "is_async" in launch.settings
            entries.append(current)
            if is_save:
                saves[entry.step] = current
        if current:
            _add(current, entry)
    return entries


def _begins_another(mark: Mark, current: Transfer | None) -> bool:
    if mark.says in (Says.SAVE_TIMER, Says.LOAD_TIMER, Says.SAVE_HANDED_OFF):
        return False
    if current is None:
        return True
    if mark.says is Says.LOAD_END:
        return False
    if mark.step != current.step:
        return True
    # Tell a second save of the same step from another rank's report of the first save.
    is_timed = mark.says is not Says.SAVE_END or mark.seconds is not None
    if not is_timed or mark.at is None or current.ended_at is None:
        return False
    began_at = mark.at - (mark.seconds or 0)
    return began_at > current.ended_at - 0.1 and mark.at > current.ended_at + _RANKS_AGREE_S


def _add(transfer: Transfer, mark: Mark) -> None:
    transfer.folder = transfer.folder or mark.folder
    match mark.says:
        case Says.SAVE_START | Says.LOAD_START:
            transfer.started_at = transfer.started_at or mark.at
        case Says.SAVE_TIMER | Says.LOAD_TIMER:
            transfer.seconds = mark.seconds
            transfer.has_ended |= transfer.is_async
        case Says.SAVE_HANDED_OFF:
            transfer.is_async = True
            transfer.end(mark)
        case Says.SAVE_END if transfer.is_async and mark.seconds is None:
            transfer.background_end, transfer.has_ended = mark, True
        case _:
            transfer.end(mark)
