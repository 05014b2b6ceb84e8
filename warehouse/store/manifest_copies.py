"""Keeps a copy of the current manifest, for recovery.

If someone puts an older manifest back, the copy of the newest one survives. It describes the newer
raw files, so `restore --manifest` can list them again.
"""

import hashlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from fleetgauge.warehouse.errors import WorkspaceError
from fleetgauge.warehouse.store.manifest import Forgotten, Manifest, Source, read_manifest
from fleetgauge.warehouse.workspace.folder import Workspace

_FOLDER = "manifest-copies"


def copy_name(workspace: Workspace) -> str:
    """Where the copy of the manifest that is now in place belongs."""
    content = workspace.manifest_file.read_bytes() if workspace.manifest_file.exists() else b""
    return f"{_FOLDER}/{hashlib.sha256(content).hexdigest()[:16]}.json"


def other_copies(workspace: Workspace) -> dict[str, Manifest]:
    """Copies of any manifest but the one in place, the newest last."""
    own, copies = copy_name(workspace), {}
    for path in sorted(workspace.root.glob(f"{_FOLDER}/*.json"), key=lambda p: p.stat().st_mtime):
        if (name := f"{_FOLDER}/{path.name}") != own:
            with suppress(WorkspaceError):
                copies[name] = read_manifest(path)
    return copies


def unlisted_files(workspace: Workspace, manifest: Manifest) -> set[str]:
    """Stored files that the manifest doesn't list, other than leftovers of an interrupted write."""
    found = {
        path.relative_to(workspace.root).as_posix()
        for folder in ("raw", "rollups")
        for path in workspace.root.glob(f"{folder}/*/*.parquet")
    }
    return found - manifest.stored_files - pending_files(workspace)


def advice_on_unlisted_files(workspace: Workspace) -> str | None:
    if not (unlisted := unlisted_files(workspace, workspace.manifest())):
        return None
    is_known = any(unlisted & copy.stored_files for copy in other_copies(workspace).values())
    way_back = (
        "run `fleetgauge restore --manifest`"
        if is_known
        else "restore a newer manifest.json, or ingest their files again"
    )
    return (
        f"manifest.json doesn't list {len(unlisted):,} stored file(s), such as {min(unlisted)}, "
        "as happens when an older one is put back. They are kept, but their rows don't count; to "
        f"get them back, {way_back}."
    )


def pending_list(workspace: Workspace) -> Path:
    """Names the files that the write under way adds or replaces."""
    return workspace.private_folder / "pending"


def pending_files(workspace: Workspace) -> set[str]:
    try:
        return set(pending_list(workspace).read_text(encoding="utf-8").split())
    except FileNotFoundError:
        return set()


def merged(workspace: Workspace, manifests: list[Manifest]) -> Manifest:
    """Each source's latest record whose files still exist. A later manifest wins a tie."""

    def standing(record: Source | Forgotten) -> tuple[bool, datetime]:
        if isinstance(record, Forgotten):
            return True, record.at
        is_there = all((workspace.root / part.file).is_file() for part in record.parts)
        return is_there, record.ingested_at

    records: dict[str, Source | Forgotten] = {}
    for manifest in manifests:
        listed: dict[str, Source | Forgotten] = {s.source_id: s for s in manifest.sources}
        listed |= {gone.source.source_id: gone for gone in manifest.forgotten}
        for key, record in listed.items():
            records[key] = max(record, records.get(key, record), key=standing)
    return Manifest(
        dropped=max((m.dropped for m in manifests), key=lambda days: str(days.before or "")),
        sources=[record for record in records.values() if isinstance(record, Source)],
        forgotten=[record for record in records.values() if isinstance(record, Forgotten)],
    )
