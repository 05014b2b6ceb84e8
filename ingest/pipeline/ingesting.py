"""An ingest: stage every file, pass them through the gate, and commit those that pass."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal

from fleetgauge.ingest.errors import UnknownFileError
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.pipeline import gate
from fleetgauge.ingest.pipeline.archives import unpacked
from fleetgauge.ingest.pipeline.discovery import Candidate, discover
from fleetgauge.ingest.pipeline.history import History
from fleetgauge.ingest.pipeline.intake import Intake, Taken
from fleetgauge.ingest.pipeline.parallel_read import memory_limits, take_each
from fleetgauge.ingest.pipeline.versions import Versions
from fleetgauge.ingest.registry import format_names
from fleetgauge.warehouse.errors import DataError, UsageError
from fleetgauge.warehouse.files import scratch
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.store.integrity import Inspection
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.workspace.folder import Workspace

Status = Literal["ingested", "replaced", "unchanged", "skipped", "refused"]


@dataclass(frozen=True)
class FileOutcome:
    """What became of one file. Only a file found in a folder is `skipped`."""

    file: str
    status: Status
    source: Source | None = None
    warnings: tuple[str, ...] = ()
    error: str | None = None
    modified_at: datetime | None = None
    """The file's own time, in UTC."""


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
    if options.replace and options.append:
        raise UsageError("--replace and --append contradict each other; give one.")
    settings = workspace.settings()
    if max_reject_share is None:
        max_reject_share = settings.ingest.max_reject_share
    if not 0 <= max_reject_share <= 1:
        raise UsageError(f"--max-reject-share is {max_reject_share}; give a share from 0 to 1.")
    candidates = discover(paths)
    if options.replace and any(candidate.is_standard_input for candidate in candidates):
        raise UsageError("Standard input has no earlier version to --replace; ingest a file.")
    with _scratch(workspace, progress) as folder:
        manifest = workspace.manifest()
        history = History(manifest.sources, Inspection(workspace))
        files = unpacked(candidates, folder)
        candidates = [each for file in files for each in history.once_per_table(file, options)]
        before = manifest.dropped.before
        new_intake = partial(Intake, options, settings, history, folder, dropped_before=before)
        memory = memory_limits(settings.engine, len(candidates))
        takes = take_each(new_intake, memory, candidates, history, progress)
        read = {t.source.source_id: t.staged for t in takes if isinstance(t, Taken) and t.staged}
        progress("Checking quality")
        verdicts = {key: gate.judge(file.profiles, max_reject_share) for key, file in read.items()}
        if data_docs:
            named = zip(candidates, takes, strict=True)
            files_read = {
                c.name: t.staged.profiles for c, t in named if isinstance(t, Taken) and t.staged
            }
            gate.write_report(data_docs, files_read, max_reject_share)
        judged = [
            (c, _judged(take, c, verdicts)) for c, take in zip(candidates, takes, strict=True)
        ]
        if all(isinstance(take, DataError) for _, take in judged):
            return [_turned_away(c, take) for c, take in judged if isinstance(take, DataError)]
        with workspace.lock(progress):
            return _commit(workspace, options, judged)


@contextmanager
def _scratch(workspace: Workspace, progress: Progress) -> Iterator[Path]:
    """A workspace is made only once a file has passed, so a first ingest stages elsewhere."""
    scratch.remove_abandoned()
    if workspace.exists():
        with workspace.lock(progress):
            yield workspace.scratch_folder
    else:
        with scratch.scratch_folder() as folder:
            yield folder


def _judged(
    take: Taken | DataError, candidate: Candidate, verdicts: dict[str, gate.Verdict]
) -> Taken | DataError:
    if isinstance(take, DataError):
        return take
    verdict = verdicts.get(take.source.source_id, gate.Verdict())
    if verdict.refusals:
        return DataError(candidate.name, *verdict.refusals[0])
    warnings = (*take.source.warnings, *verdict.warnings)
    return replace(take, source=take.source.model_copy(update={"warnings": warnings}))


def _commit(
    workspace: Workspace,
    options: ReadOptions,
    takes: Sequence[tuple[Candidate, Taken | DataError]],
) -> list[FileOutcome]:
    stored = {source.source_id: source for source in workspace.sources()}
    at_path = {source.path: source for source in stored.values()}
    read = (take.staged for _, take in takes if isinstance(take, Taken) and take.staged)
    staged = {name: path for file in read for name, path in file.files.items()}
    versions, outcomes = Versions(workspace, options, staged), []
    for candidate, take in takes:
        try:
            if isinstance(take, DataError):
                raise take
            placed = versions.place(take.source, candidate)
        except DataError as error:
            outcomes.append(_turned_away(candidate, error))
            continue
        source = placed.source
        status: Status = "unchanged"
        warnings = (*(source.warnings if take.staged else ()), *take.notes, *placed.notes)
        if take.staged or placed.has_moved:
            status = "replaced" if source.source_id in stored else "ingested"
        if status == "ingested":
            warnings += _kept_beside(source, at_path.get(source.path))
        outcomes.append(
            FileOutcome(candidate.name, status, source, warnings, modified_at=take.modified_at)
        )
    sources = {o.source.source_id: o.source for o in outcomes if o.source}
    if changed := [source for key, source in sources.items() if source != stored.get(key)]:
        files = {name for source in changed for name in source.stored_files}
        raw_store.commit(workspace, changed, {n: p for n, p in staged.items() if n in files})
    return outcomes


def _turned_away(candidate: Candidate, error: DataError) -> FileOutcome:
    is_skipped = candidate.is_from_folder and isinstance(error, UnknownFileError)
    return FileOutcome(candidate.name, "skipped" if is_skipped else "refused", error=str(error))


def _kept_beside(source: Source, earlier: Source | None) -> tuple[str, ...]:
    """A note that the path's earlier content is still stored, as logs grow and rotate."""
    if earlier is None or source.path == "-":
        return ()
    if (source.version or source.is_sighting) and source.subject == earlier.subject:
        return ()
    return (
        "an earlier version or reading of this file is kept too, and rows that both have count "
        f"once; if this one corrects it, run `fleetgauge forget {earlier.source_id}`",
    )
