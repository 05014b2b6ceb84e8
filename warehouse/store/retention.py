"""Deletes old raw telemetry and archives its roll-ups, in one atomic step."""

from datetime import UTC, date, datetime
from pathlib import Path

import duckdb

from fleetgauge.warehouse.build import rollups
from fleetgauge.warehouse.build.drafts import open_draft, rollups_file
from fleetgauge.warehouse.build.rollups import DAY, TELEMETRY, midnight, telemetry_parts
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.store.manifest import Dropped, Part, Source
from fleetgauge.warehouse.store.rewriting import new_name, rewrite, scan
from fleetgauge.warehouse.store.storing import store
from fleetgauge.warehouse.workspace.folder import Workspace


def drop_old_telemetry(workspace: Workspace, progress: Progress = silent) -> None:
    """The caller holds the lock, and has built and tested a draft of the current sources."""
    settings, sources, dropped = workspace.settings(), workspace.sources(), workspace.dropped()
    before = _first_day_to_keep(sources, settings.storage.keep_telemetry_days)
    if before or dropped.before:
        _require_rollups(workspace, _counting_whole(sources), dropped)
    if before is None or before <= (dropped.before or date.min):
        return
    progress("Dropping old telemetry")
    staged: dict[str, Path] = {}
    kept = {name: list(files) for name, files in dropped.rollups.items()}
    with _open_with_rollups(workspace) as db:
        for model in rollups.rollup_names():
            name = new_name(f"rollups/{model}")
            staged[name] = workspace.scratch_folder / Path(name).name
            kept.setdefault(model, []).append(name)
            db.execute(
                f"copy (from drafting.{model} where day >= '{dropped.before or date.min}' and "
                f"day < '{before}') to {literal(staged[name])} (format parquet, compression zstd)"
            )
        # Keep a margin of samples, which the first retained day needs if it is rolled up again.
        cut = midnight(before) - rollups.margin(settings)
        remains = _trim(db, workspace, sources, cut, staged)
    trimmed = [_with_only(source, remains) for source in sources]
    update = {"sources": trimmed, "dropped": Dropped(before=before, rollups=kept)}
    store(workspace, workspace.manifest().model_copy(update=update), staged)


def _counting_whole(sources: list[Source]) -> list[Source]:
    """The sources with no superseded samples. Only their first and last times can be trusted."""
    spans = superseding.superseded(sources)
    return [source for source in sources if (TELEMETRY, source.source_id) not in spans]


def _open_with_rollups(workspace: Workspace) -> duckdb.DuckDBPyConnection:
    db = open_draft(workspace)
    if rollups_file(workspace).exists():
        db.execute(f"attach {literal(rollups_file(workspace))} as rolled_up (read_only)")
    return db


def _require_rollups(workspace: Workspace, sources: list[Source], dropped: Dropped) -> None:
    """Refuse a draft that lacks some days' roll-ups, as one built on Spark does."""
    sampled = {at.date() for _, _, *ends in telemetry_parts(sources) for at in ends}
    with _open_with_rollups(workspace) as db:
        spellings = rollups.spellings_rollup().name
        rolled = db.execute(f"select distinct day from drafting.{spellings}").fetchall()
        ((known,),) = db.execute("from raw.retention").fetchall()
    if known != dropped.before or not sampled <= {day for (day,) in rolled}:
        raise BuildError.because(
            "it has no roll-ups of this workspace's telemetry; a workspace that uses or has used "
            "keep_telemetry_days builds only with --target duckdb"
        )


def _first_day_to_keep(sources: list[Source], days: int | None) -> date | None:
    """Days count back from the newest sample, unless a wrong clock has put that in the future."""
    spans = [(first, last) for _, _, first, last in telemetry_parts(sources)]
    ends = [last for *_, last in telemetry_parts(_counting_whole(sources))] if days else []
    if days is None or not ends:
        return None
    newest = min(max(ends).date(), datetime.now(UTC).date())
    before = newest - DAY * (days - 1)
    return before if min(first for first, _ in spans).date() < before else None


def _trim(
    db: duckdb.DuckDBPyConnection,
    workspace: Workspace,
    sources: list[Source],
    cut: datetime,
    staged: dict[str, Path],
) -> dict[str, dict[str, Part]]:
    """For each file with samples from before `cut`, what remains of each source in it."""
    parts = list(telemetry_parts(sources))
    remains: dict[str, dict[str, Part]] = {p.file: {} for _, p, first, _ in parts if first < cut}
    for file in remains.keys() & {part.file for _, part, _, last in parts if last >= cut}:
        name, path = rewrite(workspace, [file], f"ts >= '{cut}'")
        staged[name] = path
        found = f"select source_id, count(*), min(ts), max(ts) from {scan([path])} group by all"
        remains[file] = {
            source_id: Part(table=TELEMETRY, file=name, rows=rows, first_at=first, last_at=last)
            for source_id, rows, first, last in db.execute(found).fetchall()
        }
    return remains


def _with_only(source: Source, remains: dict[str, dict[str, Part]]) -> Source:
    parts = [part for part in source.parts if part.file not in remains]
    for file in dict.fromkeys(part.file for part in source.parts if part.file in remains):
        if part := remains[file].get(source.source_id):
            parts.append(part)
    lost = sum(part.rows for part in source.parts) - sum(part.rows for part in parts)
    return source.model_copy(
        update={"parts": tuple(parts), "dropped_rows": source.dropped_rows + lost}
    )
