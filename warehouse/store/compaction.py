"""Merges the raw store's small files, since every model that reads a table opens all of its files.

Each row holds its source and line, so citations don't depend on the file that it is stored in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.store.integrity import Inspection
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.rewriting import moved, rewrite
from fleetgauge.warehouse.store.storing import store
from fleetgauge.warehouse.workspace.folder import Workspace

_SMALL_ROWS = 100_000
# Forgetting a source rewrites the file that holds it, so merged files are kept fairly small.
_MERGED_ROWS = 2_000_000


def compact(workspace: Workspace, progress: Progress = silent) -> None:
    with workspace.lock(progress):
        manifest, inspection = workspace.manifest(), Inspection(workspace)
        checksums = {p.file: p.crc32 for source in manifest.sources for p in source.parts}
        least = workspace.settings().storage.compact_after_files
        batches = list(_batches(manifest.sources, least))
        staged = {}
        new_files: dict[str, str] = {}
        for done, files in enumerate(batches):
            progress("Merging small files", done, len(batches))
            # Merging a damaged file would give its rows a new, valid checksum.
            if any(inspection.flaw(file, checksums[file]) for file in files):
                continue
            name, path = rewrite(workspace, files)
            staged[name] = path
            new_files |= dict.fromkeys(files, name)
        if staged:
            sources = moved(manifest.sources, new_files)
            store(workspace, manifest.model_copy(update={"sources": sources}), staged)


def _batches(sources: list[Source], least: int) -> Iterator[list[str]]:
    """Groups of files to merge, in time order.

    Coverage is reported by format and cluster, so a group has one of each.
    """
    rows: Counter[str] = Counter()
    groups: dict[object, dict[str, None]] = defaultdict(dict)
    parts = [(source, part) for source in sources for part in source.parts]
    for source, part in sorted(parts, key=lambda pair: pair[1].first_at or datetime.min):
        rows[part.file] += part.rows
        groups[part.table, source.format, source.options.get("cluster")][part.file] = None
    for files in groups.values():
        small = [file for file in files if rows[file] < _SMALL_ROWS]
        if len(small) < least:
            continue
        batch, size = [], 0
        for file in small:
            batch.append(file)
            size += rows[file]
            if size >= _MERGED_ROWS:
                yield batch
                batch, size = [], 0
        if len(batch) > 1:
            yield batch
