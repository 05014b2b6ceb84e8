"""Merges the raw store's small files, since every model that reads a table opens all of its files.

Each row holds its source and line, so citations don't depend on the file that it is stored in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from fleetgauge.warehouse import raw_store
from fleetgauge.warehouse.manifest import Source
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.rewriting import moved, rewrite
from fleetgauge.warehouse.workspace import Workspace

_SMALL_ROWS = 100_000
# Forgetting a source rewrites the file that it is in, so merged files stay modest.
_MERGED_ROWS = 2_000_000


def compact(workspace: Workspace, progress: Progress = silent) -> None:
    with workspace.lock(progress):
        sources = workspace.sources()
        least = workspace.settings().storage.compact_after_files
        batches = list(_batches([s for s in sources if raw_store.is_intact(workspace, s)], least))
        staged = {}
        new_files: dict[str, str] = {}
        for done, files in enumerate(batches):
            progress("Merging small files", done, len(batches))
            name, path = rewrite(workspace, files)
            staged[name] = path
            new_files |= dict.fromkeys(files, name)
        if staged:
            raw_store.store(workspace, moved(sources, new_files), staged)


def _batches(sources: list[Source], least: int) -> Iterator[list[str]]:
    """Files to merge, in the order of time. Coverage is read by format and cluster, so none mix."""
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
