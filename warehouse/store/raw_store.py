"""Operations on the raw store: add files, forget them and restore them."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from fleetgauge.warehouse.errors import WorkspaceError
from fleetgauge.warehouse.store import manifest_copies
from fleetgauge.warehouse.store.manifest import DamagedManifestError, Forgotten, Manifest, Source
from fleetgauge.warehouse.store.storing import store
from fleetgauge.warehouse.workspace.folder import Workspace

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
        store(workspace, _with(workspace.manifest(), sources), staged)


def forget(workspace: Workspace, file: str) -> list[Source]:
    """Take out every version of a file, named by its path or base name, or one by its source id.

    A folder's path takes out every file that was read from under it.
    """
    workspace.require()
    with workspace.lock():
        manifest = workspace.manifest()
        if not (leaving := _named_by(file, manifest.sources)):
            raise WorkspaceError(f"{file} was not ingested; `fleetgauge sources` lists what was.")
        for source in leaving:
            if reason := why_it_stays(source, manifest.dropped.before):
                raise WorkspaceError(f"{source.path} can't be forgotten: {reason}.")
        now, gone = datetime.now(UTC).replace(tzinfo=None), {s.source_id for s in leaving}
        update = {
            "sources": [source for source in manifest.sources if source.source_id not in gone],
            "forgotten": [*manifest.forgotten, *(Forgotten(at=now, source=s) for s in leaving)],
        }
        store(workspace, manifest.model_copy(update=update), {})
    return leaving


def restore(workspace: Workspace, file: str) -> list[Source]:
    """Undo the last `forget` of a file, named in any way that `forget` accepts."""
    workspace.require()
    with workspace.lock():
        manifest = workspace.manifest()
        named = _named_by(file, [gone.source for gone in manifest.forgotten])
        if not named:
            raise WorkspaceError(
                f"{file} is not among the forgotten files that are still kept; `fleetgauge "
                "restore` lists them."
            )
        # Restore only the latest `forget`. A version that was forgotten before that stays out.
        forgotten_at = {gone.source.source_id: gone.at for gone in manifest.forgotten}
        last = {source.path: forgotten_at[source.source_id] for source in named}
        returning = [s for s in named if forgotten_at[s.source_id] == last[s.path]]
        for source in returning:
            if why_it_stays(source, manifest.dropped.before):
                raise WorkspaceError(
                    f"{source.path} can't be restored: it has samples from before "
                    f"{manifest.dropped.before}, and keep_telemetry_days has dropped those days."
                )
        store(workspace, _with(manifest, returning), {})
    return returning


def restore_manifest(workspace: Workspace) -> list[Source]:
    """Recover the sources that a damaged, missing or older manifest lacks, and return them."""
    if not workspace.root.is_dir():
        workspace.require()
    with workspace.lock():
        copies = manifest_copies.other_copies(workspace)
        try:
            in_place = workspace.manifest()
        except DamagedManifestError:
            in_place = Manifest(sources=[])
            if not copies:
                raise WorkspaceError(
                    f"{workspace.root} has no copy of its manifest; restore manifest.json from a "
                    "backup, or ingest your files into a new workspace."
                ) from None
        if not copies:
            return []
        manifests = [in_place, *copies.values()]
        whole = manifest_copies.merged(workspace, manifests)
        store(workspace, whole, {}, manifests)
    listed = {source.reading_id for source in in_place.sources}
    return [source for source in whole.sources if source.reading_id not in listed]


def why_it_stays(source: Source, before: date | None) -> str | None:
    """Why a source can't be forgotten or re-read after retention dropped its days, or None."""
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


def _with(manifest: Manifest, sources: Sequence[Source]) -> Manifest:
    current = {source.source_id: source for source in (*manifest.sources, *sources)}
    forgotten = [gone for gone in manifest.forgotten if gone.source.source_id not in current]
    return manifest.model_copy(update={"sources": list(current.values()), "forgotten": forgotten})


def _named_by(file: str, sources: list[Source]) -> list[Source]:
    full_path = str(Path(file).expanduser().resolve())
    # A copy's path identifies the source only once the original is gone, as after a move.
    named = [(s, path) for s in sources for path in s.paths if path == s.path or _has_moved(s)]
    if file.strip() and (under := [s for s, path in named if path.startswith(f"{full_path}/")]):
        return _once_each(under)
    if exact := [s for s, path in named if path in (file, full_path)]:
        return _once_each(exact)
    by_id = [s for s in sources if len(file) >= _SHORTEST_ID and s.source_id.startswith(file)]
    matches = by_id or _once_each([s for s, path in named if path.endswith(f"/{file}")])
    paths = sorted({source.path for source in matches})
    if len(paths) > 1:
        raise WorkspaceError(
            f"{file} could mean {' or '.join(paths[:3])}; give its full path or its source id."
        )
    return matches


def _has_moved(source: Source) -> bool:
    return not Path(source.path).is_absolute() or not Path(source.path).exists()


def _once_each(sources: list[Source]) -> list[Source]:
    return list({source.source_id: source for source in sources}.values())
