"""An ingest: stage every file, pass them through the gate, and commit those that pass."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from fleetgauge.ingest import gate
from fleetgauge.ingest.archives import unpacked
from fleetgauge.ingest.discovery import Candidate, discover
from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.ingest.intake import Intake, Taken
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.registry import format_names
from fleetgauge.ingest.side_by_side import memory_limits, take_each
from fleetgauge.ingest.zones import Zones
from fleetgauge.warehouse import raw_store
from fleetgauge.warehouse.errors import DataError, UsageError
from fleetgauge.warehouse.manifest import Source
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.workspace import Workspace

Status = Literal["ingested", "replaced", "unchanged", "skipped", "refused"]


@dataclass(frozen=True)
class FileOutcome:
    """What became of one file. Only a file found in a folder is `skipped`."""

    file: str
    status: Status
    source: Source | None = None
    warnings: tuple[str, ...] = ()
    error: str | None = None


def ingest(
    workspace: Workspace,
    paths: Iterable[str | os.PathLike[str] | Candidate],
    options: ReadOptions | None = None,
    *,
    max_reject_share: float | None = None,
    data_docs: Path | None = None,
    progress: Progress = silent,
) -> list[FileOutcome]:
    """Read files, folders or `-` into the raw store, without building.

    Each file goes in whole or not at all, and one that is refused doesn't hold back the others.
    """
    options = options or ReadOptions()
    if options.format not in (None, *format_names()):
        raise UsageError(f"--format is '{options.format}'; use {', '.join(format_names())}.")
    settings = workspace.settings()
    if max_reject_share is None:
        max_reject_share = settings.ingest.max_reject_share
    if not 0 <= max_reject_share <= 1:
        raise UsageError(f"--max-reject-share is {max_reject_share}; give a share from 0 to 1.")
    candidates = discover(paths)
    with _scratch(workspace, progress) as folder:
        candidates = unpacked(candidates, folder)
        stored = {source.source_id: source for source in workspace.sources()}
        intact = {key: s for key, s in stored.items() if raw_store.is_intact(workspace, s)}
        zones, dropped = Zones.choose(options, settings), workspace.dropped()
        new_intake = partial(Intake, options, zones, folder, dropped_before=dropped.before)
        memory = memory_limits(settings.engine, len(candidates))
        takes = take_each(new_intake, memory, candidates, intact, progress)
        read = {t.source.source_id: t.staged for t in takes if isinstance(t, Taken) and t.staged}
        progress("Checking quality")
        profiles = {source_id: staged.profiles for source_id, staged in read.items()}
        verdicts = gate.judge(profiles, max_reject_share, data_docs and data_docs.resolve())
        outcomes = [
            _outcome(candidate, take, verdicts, stored)
            for candidate, take in zip(candidates, takes, strict=True)
        ]
        changed = {
            source.source_id: source
            for outcome in outcomes
            if (source := outcome.source) and source != intact.get(source.source_id)
        }
        if changed:
            files = {n: p for key in changed if key in read for n, p in read[key].files.items()}
            raw_store.commit(workspace, list(changed.values()), files)
    return outcomes


@contextmanager
def _scratch(workspace: Workspace, progress: Progress) -> Iterator[Path]:
    """A workspace is made only once a file has passed, so a first ingest stages elsewhere."""
    if workspace.exists():
        with workspace.lock(progress):
            yield workspace.scratch_folder
    else:
        with tempfile.TemporaryDirectory(prefix="fleetgauge-") as folder:
            yield Path(folder)


def _outcome(
    candidate: Candidate,
    take: Taken | DataError,
    verdicts: dict[str, gate.Verdict],
    stored: dict[str, Source],
) -> FileOutcome:
    if isinstance(take, DataError):
        is_skipped = candidate.is_from_folder and isinstance(take, UnknownFileError)
        return FileOutcome(candidate.name, "skipped" if is_skipped else "refused", error=str(take))
    verdict = verdicts.get(take.source.source_id, gate.Verdict())
    if verdict.refusals:
        error = DataError(candidate.name, *verdict.refusals[0])
        return FileOutcome(candidate.name, "refused", error=str(error))
    warnings = (*take.source.warnings, *verdict.warnings)
    source = take.source.model_copy(update={"warnings": warnings})
    outcome = FileOutcome(candidate.name, "unchanged", source)
    if take.staged is None:
        return outcome
    if source.source_id in stored:
        return replace(outcome, status="replaced", warnings=warnings)
    return replace(outcome, status="ingested", warnings=warnings + _history(source, stored))


def _history(source: Source, stored: dict[str, Source]) -> tuple[str, ...]:
    """Logs grow and rotate under one name, so what a path held before is kept. Say so."""
    earlier = [s for s in stored.values() if s.path == source.path != "-"]
    if not earlier:
        return ()
    return (
        "an earlier version or reading of this file is kept too, and rows that both have count "
        f"once; if this one corrects it, run `fleetgauge forget {earlier[-1].source_id}`",
    )
