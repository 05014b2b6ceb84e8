"""Every change to the raw store: write new files, replace the manifest, then delete old files."""

import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from fleetgauge.warehouse.files.durable import PARTIAL_SUFFIX, move_atomically, write_atomically
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.store import manifest_copies as copies
from fleetgauge.warehouse.store.integrity import Inspection, checksum
from fleetgauge.warehouse.store.manifest import Forgotten, Manifest, Source
from fleetgauge.warehouse.store.rewriting import moved, rewrite
from fleetgauge.warehouse.workspace.folder import Workspace

FORGOTTEN_FOLDER = "forgotten"
# Whatever a manifest says, only a file that this module could have written is moved or deleted.
_OUR_NAME = re.compile(r"[a-z][\w-]*(/\w+)?/[0-9a-f]{16}(-\d+\.parquet|\.csv|\.json)")


def store(
    workspace: Workspace,
    manifest: Manifest,
    staged: Mapping[str, Path],
    in_place_of: Sequence[Manifest] = (),
) -> None:
    """Commit a manifest. The caller holds the lock.

    `staged` maps each stored file that is new to where it now lies. `in_place_of` has the manifests
    that this one replaces; by default, the one in place.
    """
    in_place_of = in_place_of or [tidy(workspace)]
    now = datetime.now(UTC).replace(tzinfo=None)
    kept = [gone for gone in manifest.forgotten if kept_until(workspace, gone) > now]
    manifest, staged = manifest.model_copy(update={"forgotten": kept}), dict(staged)
    try:
        manifest = _separated(workspace, manifest, in_place_of, staged)
        manifest = _with_checksums(manifest, staged)
        replaced = {file for before in in_place_of for file in before.stored_files}
        pending = {*staged, copies.copy_name(workspace), *(replaced - manifest.stored_files)}
        write_atomically(copies.pending_list(workspace), "\n".join(sorted(pending)))
        for file, path in staged.items():
            move_atomically(path, workspace.root / file)
        _bring_back(workspace, manifest.live_files)
        text = manifest.as_text()
        write_atomically(workspace.manifest_file, text)
        # The change is committed, and a full disk must not make it look undone.
        with suppress(OSError):
            write_atomically(workspace.root / copies.copy_name(workspace), text)
    finally:
        tidy(workspace)


def kept_until(workspace: Workspace, forgotten: Forgotten) -> datetime:
    return forgotten.at + timedelta(days=workspace.settings().storage.keep_forgotten_days)


def tidy(workspace: Workspace) -> Manifest:
    """Finish or undo an interrupted write to match the manifest, and return the manifest.

    Only files that the write named are deleted, so those of a newer manifest are safe.
    """
    manifest, pending = workspace.manifest(), copies.pending_files(workspace)
    needed = manifest.stored_files | {copies.copy_name(workspace)}
    for name, copy in copies.other_copies(workspace).items():
        if name not in pending and copy.stored_files & copies.unlisted_files(workspace, manifest):
            needed |= copy.stored_files
        else:
            pending.add(name)
    for file in filter(_OUR_NAME.fullmatch, pending):
        (workspace.root / f"{file}{PARTIAL_SUFFIX}").unlink(missing_ok=True)
        if file not in needed:
            (workspace.root / file).unlink(missing_ok=True)
            (workspace.root / FORGOTTEN_FOLDER / file).unlink(missing_ok=True)
    _bring_back(workspace, manifest.live_files)
    for file in filter(_OUR_NAME.fullmatch, manifest.stored_files - manifest.live_files):
        if (workspace.root / file).exists():
            _move(workspace.root / file, workspace.root / FORGOTTEN_FOLDER / file)
    copies.pending_list(workspace).unlink(missing_ok=True)
    return manifest


def _bring_back(workspace: Workspace, files: set[str]) -> None:
    folder = workspace.root / FORGOTTEN_FOLDER
    for path in list(folder.rglob("*.*")):
        if (file := path.relative_to(folder).as_posix()) not in files:
            continue
        if (workspace.root / file).exists():
            path.unlink()
        else:
            _move(path, workspace.root / file)


def _move(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, target)


def _separated(
    workspace: Workspace, manifest: Manifest, before: Sequence[Manifest], staged: dict[str, Path]
) -> Manifest:
    """Split each merged file that now mixes live sources with forgotten or replaced ones.

    A damaged file stays as it is, until each of its sources has been read again.
    """
    held = _holders(s for m in before for s in (*m.sources, *(g.source for g in m.forgotten)))
    inspection = Inspection(workspace)

    def apart(sources: list[Source]) -> list[Source]:
        new_files = {}
        checksums = {part.file: part.crc32 for source in sources for part in source.parts}
        for file, source_ids in _holders(sources).items():
            if file in staged or held[file] <= source_ids:
                continue
            _bring_back(workspace, {file})
            if not inspection.flaw(file, checksums[file]):
                listed = ", ".join(map(literal, sorted(source_ids)))
                name, path = rewrite(workspace, [file], f"source_id in ({listed})")
                new_files[file], staged[name] = name, path
        return moved(sources, new_files) if new_files else sources

    return _changed(manifest, apart)


def _holders(sources: Iterable[Source]) -> defaultdict[str, set[str]]:
    """Stored file → the ids of the sources that have rows in it."""
    holders = defaultdict(set)
    for source in sources:
        for part in source.parts:
            holders[part.file].add(source.source_id)
    return holders


def _with_checksums(manifest: Manifest, staged: Mapping[str, Path]) -> Manifest:
    checksums = {file: checksum(path) for file, path in staged.items()}

    def summed(source: Source) -> Source:
        if checksums.keys().isdisjoint(source.stored_files):
            return source
        parts = [
            p.model_copy(update={"crc32": checksums.get(p.file, p.crc32)}) for p in source.parts
        ]
        return source.model_copy(update={"parts": tuple(parts)})

    return _changed(manifest, lambda sources: list(map(summed, sources)))


def _changed(manifest: Manifest, change: Callable[[list[Source]], list[Source]]) -> Manifest:
    """Apply a change to the live sources, and then to the forgotten ones."""
    sources = change(manifest.sources)
    gone = zip(manifest.forgotten, change([g.source for g in manifest.forgotten]), strict=True)
    forgotten = [Forgotten(at=entry.at, source=source) for entry, source in gone]
    return manifest.model_copy(update={"sources": sources, "forgotten": forgotten})
