"""Reads several files at once, with the outcome of reading them in order.

Much of a file's time goes to planning queries and to Python, which use one core.
"""

import importlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager

from fleetgauge.ingest import limits
from fleetgauge.ingest.pipeline.discovery import Candidate
from fleetgauge.ingest.pipeline.history import History
from fleetgauge.ingest.pipeline.intake import Identified, Intake, Taken
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.progress import Progress
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.workspace.settings import Engine

Outcome = Taken | DataError


def memory_limits(engine: Engine, files: int) -> list[str]:
    """A memory limit for each file read at once. With a low limit, fewer files are read at once."""
    at_once = max(min(files, (os.cpu_count() or 1) + 1, limits.FILES_AT_ONCE), 1)
    if engine.memory_limit_gib is None:
        return [limits.ENGINE_MEMORY] * at_once
    total_mib = round(engine.memory_limit_gib * 1024)
    at_once = max(min(at_once, total_mib // limits.ENGINE_MEMORY_MIB), 1)
    return [f"{total_mib // at_once}MiB"] * at_once


def take_each(
    new_intake: Callable[[str], Intake],
    memory: Sequence[str],
    candidates: Sequence[Candidate],
    history: History,
    progress: Progress,
) -> list[Outcome]:
    """Each file's outcome, from an intake for each limit in `memory`."""
    with ExitStack() as stack:
        intakes = [stack.enter_context(closing(new_intake(limit))) for limit in memory]
        readers = stack.enter_context(_readers(intakes))
        outcomes = list[Future[Outcome]]()
        latest: dict[str, Future[Outcome]] = {}
        for done, candidate in enumerate(candidates):
            progress("Reading files", done, len(candidates))
            intake = readers.idle_intake()
            try:
                file = intake.identify(candidate)
            except DataError as error:
                outcomes.append(_finished(error))
                continue
            # If two files have the same content, the later one waits for the earlier one's outcome.
            if (twin := latest.get(file.source_id)) and isinstance(taken := twin.result(), Taken):
                history.add(taken.source)
            own = intake.told_apart(file)
            latest[file.source_id] = readers.start(intake, own, history.by_id.get(own.source_id))
            outcomes.append(latest[file.source_id])
        readers.finish()
        return [outcome.result() for outcome in outcomes]


class _Readers:
    def __init__(self, intakes: Sequence[Intake], pool: ThreadPoolExecutor | None) -> None:
        self._intakes, self._pool = intakes, pool
        self._busy: dict[Future[Outcome], Intake] = {}

    def idle_intake(self) -> Intake:
        self._collect(None if len(self._busy) == len(self._intakes) else 0)
        return next(intake for intake in self._intakes if intake not in self._busy.values())

    def start(self, intake: Intake, file: Identified, earlier: Source | None) -> Future[Outcome]:
        if self._pool is None:
            return _finished(_read(intake, file, earlier))
        outcome = self._pool.submit(_read, intake, file, earlier)
        self._busy[outcome] = intake
        return outcome

    def finish(self) -> None:
        while self._busy:
            self._collect(None)

    def stop(self) -> None:
        """A reader may be between two queries, so it is interrupted until it ends."""
        while unfinished := wait(self._busy, 0.05).not_done:
            for outcome in unfinished:
                self._busy[outcome].interrupt()

    def _collect(self, patience_s: float | None) -> None:
        """Collect an outcome.

        An error that isn't the file's fault, such as a full disk, is raised.
        """
        for finished in wait(self._busy, patience_s, "FIRST_COMPLETED").done:
            del self._busy[finished]
            finished.result()


@contextmanager
def _readers(intakes: Sequence[Intake]) -> Iterator[_Readers]:
    if len(intakes) == 1:
        yield _Readers(intakes, None)
        return
    # Import it up front: two threads that import it at once can see it half initialised.
    importlib.import_module("pandas")
    with ThreadPoolExecutor(len(intakes)) as pool:
        readers = _Readers(intakes, pool)
        try:
            yield readers
        finally:
            readers.stop()


def _read(intake: Intake, file: Identified, earlier: Source | None) -> Outcome:
    try:
        return intake.read(file, earlier)
    except DataError as error:
        return error


def _finished(outcome: Outcome) -> Future[Outcome]:
    future = Future[Outcome]()
    future.set_result(outcome)
    return future
