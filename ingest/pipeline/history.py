"""What a workspace remembers of a file: the options it was read with, and when it was seen."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.pipeline.discovery import STANDARD_INPUT, Candidate
from fleetgauge.ingest.plain.selection import selected_table
from fleetgauge.warehouse.store.integrity import Inspection
from fleetgauge.warehouse.store.manifest import Source

# These options describe one export, so the next file of the same name doesn't inherit them.
_OF_ONE_EXPORT = ("as_of", "boot_time")


class History:
    def __init__(self, sources: Iterable[Source], inspection: Inspection) -> None:
        self._inspection = inspection
        self.by_id: dict[str, Source] = {}
        self._by_path: dict[str, list[Source]] = defaultdict(list)
        self._by_content: dict[str, list[Source]] = defaultdict(list)
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        self._just_read: set[str] = set()
        for source in sources:
            self.by_id[source.source_id] = source
            self._by_content[source.sha256].append(source)
            for path in source.paths.keys() - {STANDARD_INPUT}:
                self._by_path[path].append(source)
                self._by_name[_name(path)].append(source)

    def add(self, source: Source) -> None:
        """Remember a file that this ingest has read, but not yet stored."""
        self.by_id[source.source_id] = source
        self._by_content[source.sha256].append(source)
        self._just_read.add(source.source_id)

    def has_rows_of(self, source: Source) -> bool:
        return source.source_id in self._just_read or self._inspection.is_sound(source)

    def knows_name(self, file: Candidate) -> bool:
        return _name(file.full_path) in self._by_name

    def once_per_table(self, file: Candidate, given: ReadOptions) -> list[Candidate]:
        """If `--select` has read several tables from this file before, read each of them again."""
        path = file.full_path
        known = self._by_path.get(path) or self._by_name.get(_name(path))
        if not known or given.format or given.select or given.reset_options:
            return [file]
        contents = {source.sha256 for source in known if source.format == known[-1].format}
        alike = [source for source in known if source.sha256 in contents]
        tables = sorted({min(source.formats) for source in alike})
        is_split = len(tables) > 1 and any("select" in source.options for source in alike)
        return [replace(file, table=table) for table in tables] if is_split else [file]

    def kept_options(
        self, file: Candidate, sha256: str | None, given: ReadOptions
    ) -> dict[str, str]:
        """The options that this content was last read with, or else those last used at its path."""
        stated, table = given.as_text(), file.table or given.format or selected_table(given)
        earlier = self._last_readings(file.full_path, sha256, stated)
        if given.reset_options or not earlier:
            return {}
        last = next((source for source in earlier if table in source.formats), earlier[0])
        dropped = set(stated)
        if last.sha256 != sha256:
            # For a log, --start-date names the year, and the next one may begin in another.
            dropped |= {*_OF_ONE_EXPORT, *(["start_date"] if last.format.endswith("-log") else [])}
        if table and table not in last.formats:
            dropped |= {"format", "map", "select"}
        if given.select:
            dropped |= {"map"} if last.version else {"map", "format"}
        return {name: text for name, text in last.options.items() if name not in dropped}

    def _last_readings(self, path: str, sha256: str | None, stated: dict[str, str]) -> list[Source]:
        """Earlier reads of the same content, then others at the same path. Each is newest first."""
        here = [s for s in self._by_path.get(path, []) if _agrees(s, stated, "cluster")]
        here.sort(key=lambda source: source.paths[path], reverse=True)
        elsewhere = [
            source
            for source in reversed(self._by_content.get(sha256 or "", []))
            if _agrees(source, stated, "cluster", "node", "job")
            # Two nodes can print the same snapshot, and each path has its own node.
            and (not here or source.subject == here[0].subject)
        ]
        return [*(source for source in here if source.sha256 == sha256), *elsewhere, *here]

    def sightings(self, sha256: str, options: ReadOptions) -> list[Source]:
        """Earlier ingests of this undated snapshot, for the same cluster, node and job."""
        subject = (options.cluster, options.node, options.job)
        alike = self._by_content.get(sha256, [])
        return [] if options.as_of else [s for s in alike if s.is_sighting and s.subject == subject]


def in_seconds(time: datetime) -> str:
    """Archives and compressors keep a file's time only to the second."""
    return f"{time:%Y-%m-%d %H:%M:%S}"


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _agrees(source: Source, stated: dict[str, str], *names: str) -> bool:
    both = source.options.keys() & stated.keys() & set(names)
    return all(source.options[name] == stated[name] for name in both)
