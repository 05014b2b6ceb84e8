"""The store of raw rows and rejects."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from fleetgauge.warehouse.durable import PARTIAL_SUFFIX, move_atomically
from fleetgauge.warehouse.errors import WorkspaceError
from fleetgauge.warehouse.manifest import Dropped, Source, write_manifest
from fleetgauge.warehouse.rewriting import moved, rewrite
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.workspace import Workspace

# The sweep deletes only what this module could have written.
_OUR_NAME = re.compile(rf"[0-9a-f]{{16}}(-\d+\.parquet|\.csv)({re.escape(PARTIAL_SUFFIX)})?")
_SHORTEST_ID = 6


def part_file(table: str, reading_id: str, number: int) -> str:
    return f"raw/{table}/{reading_id}-{number}.parquet"


def rejects_file(reading_id: str) -> str:
    return f"rejects/{reading_id}.csv"


def commit(workspace: Workspace, sources: Sequence[Source], staged: Mapping[str, Path]) -> None:
    """Add sources, each replacing any earlier reading of itself, in one atomic step.

    `staged` maps each stored file that is new to where it now lies.
    """
    with workspace.lock():
        workspace.create()
        stored = workspace.sources()
        current = {source.source_id: source for source in stored}
        for source in sources:
            # One that is read again, as its file had gone missing, still has its dropped days.
            dropped_rows = current.get(source.source_id, source).dropped_rows
            current[source.source_id] = source.model_copy(update={"dropped_rows": dropped_rows})
        _store_without_the_rest(workspace, stored, list(current.values()), staged)


def store(
    workspace: Workspace,
    sources: list[Source],
    staged: Mapping[str, Path],
    dropped: Dropped | None = None,
) -> None:
    """Make new files durable, then the manifest that names them, and only then delete others."""
    try:
        for stored_file, staged_path in staged.items():
            move_atomically(staged_path, workspace.root / stored_file)
        write_manifest(workspace.manifest_file, sources, dropped)
    finally:
        _sweep(workspace)


def forget(workspace: Workspace, file: str) -> list[Source]:
    """Take out every version of a file, named by its path, its base name or its source id.

    A folder's path takes out every file that was read from under it.
    """
    workspace.require()
    with workspace.lock():
        sources = workspace.sources()
        forgotten = _named_by(file, sources)
        before = workspace.dropped().before
        for source in forgotten:
            if reason := why_it_stays(source, before):
                raise WorkspaceError(f"{source.path} can't be forgotten: {reason}.")
        gone = {source.source_id for source in forgotten}
        rest = [source for source in sources if source.source_id not in gone]
        _store_without_the_rest(workspace, sources, rest, {})
    return forgotten


def is_intact(workspace: Workspace, source: Source) -> bool:
    return all((workspace.root / part.file).is_file() for part in source.parts)


def why_it_stays(source: Source, before: date | None) -> str | None:
    """Why a source can't be forgotten or read anew once the days `before` are dropped, if so."""
    if before is None:
        return None
    starts = [part.first_at for part in source.parts if part.table == "telemetry" and part.first_at]
    if not source.dropped_rows and all(start.date() >= before for start in starts):
        return None
    return (
        f"its samples from before {before} are in roll-ups that can't be made again, as "
        "keep_telemetry_days has dropped those days; to correct them, ingest the right files "
        "into a new workspace"
    )


def _store_without_the_rest(
    workspace: Workspace, stored: list[Source], sources: list[Source], staged: Mapping[str, Path]
) -> None:
    """A file that compaction merged is written again without the parts that leave it."""
    held = {(s.source_id, part.file) for s in sources for part in s.parts}
    in_use = {file for _, file in held}
    leaving = defaultdict(list)
    for source_id, file in {(s.source_id, part.file) for s in stored for part in s.parts} - held:
        if file in in_use and (workspace.root / file).exists():
            leaving[file].append(literal(source_id))
    files, new_files = dict(staged), {}
    for file, source_ids in leaving.items():
        name, path = rewrite(workspace, [file], f"source_id not in ({', '.join(source_ids)})")
        files[name], new_files[file] = path, name
    store(workspace, moved(sources, new_files), files)


def _named_by(file: str, sources: list[Source]) -> list[Source]:
    full_path = str(Path(file).expanduser().resolve())
    if file.strip() and (under := [s for s in sources if s.path.startswith(f"{full_path}/")]):
        return under
    matches = (
        [s for s in sources if s.path in (file, full_path)]
        or [s for s in sources if len(file) >= _SHORTEST_ID and s.source_id.startswith(file)]
        or [s for s in sources if s.path.endswith(f"/{file}")]
    )
    paths = sorted({source.path for source in matches})
    if not paths:
        raise WorkspaceError(f"{file} was not ingested; `fleetgauge sources` lists what was.")
    if len(paths) > 1:
        raise WorkspaceError(
            f"{file} could mean {' or '.join(paths[:3])}; give its full path or its source id."
        )
    return matches


def _sweep(workspace: Workspace) -> None:
    """Delete stored files that the manifest doesn't list: replaced, forgotten or half-committed."""
    listed = {workspace.root / file for s in workspace.sources() for file in s.stored_files}
    listed |= {workspace.root / file for file in workspace.dropped().stored_files}
    patterns = ("raw/*/*", "rollups/*/*", "rejects/*")
    for path in [path for pattern in patterns for path in workspace.root.glob(pattern)]:
        if path not in listed and _OUR_NAME.fullmatch(path.name):
            path.unlink()
