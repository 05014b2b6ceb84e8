"""Orders the versions of a plain table's file, and works out what each supersedes.

A new version replaces the rows in the span that it covers. Logs and other native formats only ever
add rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePath

import duckdb

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.pipeline.comparing import Comparison, compare, span_of
from fleetgauge.ingest.pipeline.discovery import STANDARD_INPUT, Candidate
from fleetgauge.ingest.registry import plain_tables
from fleetgauge.ingest.schema import RawTable
from fleetgauge.warehouse.build.inputs import raw_query
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.store.integrity import Inspection
from fleetgauge.warehouse.store.manifest import Part, Source, Version
from fleetgauge.warehouse.store.raw_store import why_it_stays
from fleetgauge.warehouse.workspace.folder import Workspace

_TICK = timedelta.resolution


@dataclass(frozen=True)
class Placed:
    source: Source
    has_moved: bool = False
    """Whether this ingest changed which rows it supersedes."""
    notes: tuple[str, ...] = ()


class Versions:
    """The caller holds the workspace's lock. `staged` maps each new file to its scratch path."""

    def __init__(
        self, workspace: Workspace, options: ReadOptions, staged: Mapping[str, Path]
    ) -> None:
        self._workspace, self._staged = workspace, staged
        self._mode = "replace" if options.replace else "append" if options.append else None
        self._resets = options.reset_options
        self._inspection = Inspection(workspace)
        self._sources: dict[str, Source] = {}
        self._ids_at: dict[object, set[str]] = defaultdict(set)
        for source in workspace.sources():
            self._remember(source)

    def place(self, source: Source, candidate: Candidate) -> Placed:
        """Raises DataError where the file would drop much of what its earlier versions hold."""
        path, known = candidate.full_path, self._sources.get(source.source_id)
        here = (self._sources[key] for key in self._ids_at[path, source.subject])
        here = (other for other in here if other.formats & source.formats)
        held = max(here, key=lambda other: other.paths[path], default=None)
        now = datetime.now(UTC).replace(tzinfo=None)
        if held:
            # The order of versions must not depend on a clock that can be set back.
            now = max(now, max(held.paths.values()) + _TICK)
        paths = {path: now} if known is None else _paths(known, path, held, now)
        source = source.model_copy(update={"paths": paths})
        if source.version is None:
            placed = Placed(source)
        elif known is None or known.version is None:
            placed = self._speak(source, Version(newest_since=now), held, candidate.name)
        else:
            source = source.model_copy(update={"modified_at": known.modified_at})
            placed = self._again(_with(source, known.version), held, now, candidate)
        self._remember(placed.source)
        return placed

    def _remember(self, source: Source) -> None:
        self._sources[source.source_id] = source
        for path in source.paths.keys() - {STANDARD_INPUT}:
            self._ids_at[path, source.subject].add(source.source_id)

    def _again(
        self, source: Source, held: Source | None, now: datetime, candidate: Candidate
    ) -> Placed:
        """Place a table that is already stored. `held` is the source that was last at its path."""
        assert source.version
        version = source.version
        if held and held.version and held.source_id != source.source_id:
            is_put_back = held.version.newest_since > version.newest_since
            version = Version(newest_since=now) if is_put_back else version
            placed = self._speak(source, version, held, candidate.name)
            return Placed(placed.source, is_put_back or bool(placed.notes), placed.notes)
        mode = self._mode or ("span" if self._resets else version.mode)
        if mode != version.mode and (mode != "replace" or self._earlier(source)):
            version = version.model_copy(update={"mode": mode})
            return self._speak(source, version, None, candidate.name)
        return Placed(source)

    def _speak(self, source: Source, version: Version, held: Source | None, name: str) -> Placed:
        # --append is remembered for later versions of the file. --replace applies only once.
        appends = held and held.version and held.version.mode == "append" and not self._resets
        mode = self._mode or ("append" if appends else version.mode)
        source = _with(source, version.model_copy(update={"mode": mode}))
        earlier = self._earlier(source)
        if held and earlier:
            if mode == "span" and _is_older_export(source, held):
                note = "its --as-of is before that of its last version, so it only adds rows"
                return Placed(source, True, (note,))
            # Where rows of two versions both count, those of the newer export win.
            newer = max(source.modified_at, held.modified_at + _TICK)
            source = source.model_copy(update={"modified_at": newer})
        if mode == "replace":
            return Placed(source, True, self._replacing(earlier, name))
        if mode == "append":
            note = "it is added to its earlier versions with --append, as before"
            return Placed(source, True, (note,) if earlier and not self._mode else ())
        tables = [table for table in plain_tables().values() if _parts([source], table)]
        found = {table.name: self._compare(source, table, earlier) for table in tables}
        for table, comparison in found.items():
            if comparison.drops_much:
                raise DataError(name, _refusal(table, comparison))
        spans = tuple(span for comparison in found.values() for span in comparison.spans)
        notes = tuple(note for item in found.items() for note in _notes(*item))
        version = Version(newest_since=version.newest_since, spans=spans)
        return Placed(_with(source, version), True, notes)

    def _earlier(self, source: Source) -> list[Source]:
        if all(self._ids_at[path, source.subject] <= {source.source_id} for path in source.paths):
            return []
        others = (s for s in self._sources.values() if s.source_id != source.source_id)
        earlier = superseding.earlier_versions(source, others)
        return [other for other in earlier if other.formats & source.formats]

    def _replacing(self, earlier: list[Source], name: str) -> tuple[str, ...]:
        before = self._workspace.dropped().before
        for source in earlier:
            if reason := why_it_stays(source, before):
                raise DataError(name, f"an earlier version can't be replaced: {reason}")
        return (f"its {len(earlier):,} earlier version(s) no longer count",) if earlier else ()

    def _compare(self, source: Source, table: RawTable, earlier: list[Source]) -> Comparison:
        span = span_of(table, _parts([source], table), _parts(earlier, table))
        near = [s for s in earlier if any(superseding.reaches(span, s, p) for p in s.parts)]
        # Also compare with the previous version, in case a correction moved a row out of the span.
        near += [] if table.is_bulk else earlier[-1:]
        near = [s for s in near if _parts([s], table) and self._is_readable(s)]
        if not near:
            return Comparison((span,))
        spans = superseding.superseded(self._sources.values())
        old = superseding.counting(self._rows(near, table), table.name, spans)
        with self._engine() as db:
            return compare(db, table, span, old, self._rows([source], table))

    def _is_readable(self, source: Source) -> bool:
        is_staged = all(part.file in self._staged for part in source.parts)
        return is_staged or self._inspection.is_sound(source)

    def _rows(self, sources: list[Source], table: RawTable) -> str:
        files = [str(self._staged.get(part.file, part.file)) for part in _parts(sources, table)]
        return superseding.of_sources(
            raw_query(self._workspace, table.stored_types, files), sources
        )

    @contextmanager
    def _engine(self) -> Iterator[duckdb.DuckDBPyConnection]:
        spill = str(self._workspace.scratch_folder / "spill")
        memory = {"memory_limit": limits.ENGINE_MEMORY, "temp_directory": spill}
        stated = self._workspace.settings().engine.for_duckdb()
        try:
            with duckdb.connect(config=OFFLINE | memory | stated) as db:
                yield db.execute("set enable_progress_bar = false")
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise OSError(str(error).splitlines()[0]) from None


def _with(source: Source, version: Version) -> Source:
    return source.model_copy(update={"version": version})


def _parts(sources: Iterable[Source], table: RawTable) -> list[Part]:
    return [part for source in sources for part in source.parts if part.table == table.name]


def _paths(known: Source, path: str, held: Source | None, now: datetime) -> dict[str, datetime]:
    """The paths of a stored source.

    A copy's path is added, since the copy may be edited next. A compressed copy's is not.
    """
    if held is None:
        suffix = PurePath(path).suffix
        is_copy = suffix == PurePath(known.path).suffix or known.path == STANDARD_INPUT
        is_news = is_copy and PurePath(path).is_absolute()
    else:
        is_news = held.source_id != known.source_id and known.version is not None
    return known.paths | {path: now} if is_news else known.paths


def _is_older_export(source: Source, held: Source) -> bool:
    own, other = source.options.get("as_of"), held.options.get("as_of")
    return bool(own and other and own < other and source.sha256 != held.sha256)


def _refusal(table: str, found: Comparison) -> str:
    return (
        f"it lacks {found.removed:,} of the {found.covered:,} rows of {table} that its earlier "
        "version has in the span that it covers, as a partial export would; give --replace if it "
        "is the whole record, or --append to add it to the earlier rows"
    )


def _notes(table: str, found: Comparison) -> Iterator[str]:
    if found.superseded:
        yield (
            f"it corrects or removes {found.superseded:,} earlier row(s) of {table}, which no "
            "longer count; `fleetgauge sources --superseded` lists them"
        )
    if table == "inventory" and found.removed > found.inserted:
        yield (
            "a node that it leaves out has no time in service at all; for one that was retired, "
            "keep its row and give in_service_to"
        )
    if found.outside:
        yield (
            f"earlier rows of {table} from outside its span still count; if they were deleted on "
            "purpose, ingest it with --replace"
        )
