"""The models that roll telemetry up by day, and the days that each must be run for.

A day's rows may depend on that day's samples and a margin around it, on what the series seen until
then mean, and on settings. They may depend on nothing else, since they are kept between builds.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta

import duckdb

from fleetgauge.warehouse.build.dbt_project import PROJECT_FOLDER, dbt_variables, models_digest
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.store.manifest import Part, Source
from fleetgauge.warehouse.workspace.settings import Settings

TELEMETRY = "telemetry"
SPELLINGS = "int_rolled_spellings"
"""The roll-up from which the series are worked out, so the only one that doesn't depend on them."""
DAY = timedelta(days=1)
BATCH_SAMPLES = 4_000_000
_FOLDER = PROJECT_FOLDER / "intermediate" / "rollups"
_SERIES = "int_rolled_series"
# How far that looks to either side of a snapshot.
_SNAPSHOT_SKEW = timedelta(minutes=10)
_WITHIN_THEIR_DAY = (
    SPELLINGS,
    *("int_rolled_idleness", "int_rolled_loads", "int_rolled_minutes", "int_rolled_throttling"),
)


def rollup_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.sql"))


def margin(settings: Settings, model: str | None = None) -> timedelta:
    """How far beyond its day a roll-up looks; by default, the one that looks furthest."""
    if model in _WITHIN_THEIR_DAY:
        return timedelta()
    return max(_SNAPSHOT_SKEW, timedelta(minutes=settings.metrics.telemetry_gap_minutes))


def margins(
    sources: Iterable[Source], settings: Settings, model: str | None
) -> defaultdict[date, timedelta]:
    """How far a roll-up looks beyond each day. That of the series does so only for a snapshot."""
    reach = margin(settings, model)
    if model != _SERIES:
        return defaultdict(lambda: reach)
    snapshots = [(a, b) for source, _, a, b in telemetry_parts(sources) if is_snapshot(source)]
    return defaultdict(timedelta, {day: reach for span in snapshots for day in days_within(*span)})


def is_snapshot(source: Source) -> bool:
    """Whether its samples, if it has any, come from a tool that was run and not from a scraper."""
    return source.format not in (TELEMETRY, "prometheus-text", "prometheus-json")


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def telemetry_parts(sources: Iterable[Source]) -> Iterator[tuple[Source, Part, datetime, datetime]]:
    """Each with the times of its first and last sample."""
    for source in sources:
        for part in source.parts:
            if part.table == TELEMETRY and part.first_at and part.last_at:
                yield source, part, part.first_at, part.last_at


def days_within(first: datetime, last: datetime) -> Iterator[date]:
    return (first.date() + DAY * n for n in range((last.date() - first.date()).days + 1))


def batches(days: Iterable[date], sources: Iterable[Source]) -> list[list[date]]:
    """The days in order, in groups of about BATCH_SAMPLES. With no day, one empty group."""
    samples: dict[date, float] = defaultdict(float)
    largest_part: dict[date, int] = defaultdict(int)
    for _, part, first, last in telemetry_parts(sources):
        spanned = list(days_within(first, last))
        for day in spanned:
            samples[day] += part.rows / len(spanned)
            largest_part[day] = max(largest_part[day], part.rows)
    groups: list[list[date]] = [[]]
    size = 0.0
    for day in sorted(days):
        # Each group may scan all of a file that is not in the order of time, so that has few.
        if size >= max(BATCH_SAMPLES, largest_part[day] / 4):
            groups.append([])
            size = 0
        groups[-1].append(day)
        size += samples[day]
    return groups


def sample_digests(
    sources: Iterable[Source], settings: Settings, model: str | None = None
) -> dict[date, str]:
    """For each day that may have samples, a digest of the readings of files that bear on it."""
    sources, sampled = list(sources), set[date]()
    readings, reaches = defaultdict(set), margins(sources, settings, model)
    by_source = superseding.readings(sources, TELEMETRY)
    for source, _, first, last in telemetry_parts(sources):
        sampled.update(days_within(first, last))
        reading = by_source[TELEMETRY, source.source_id]
        for day in days_within(first - DAY, last + DAY):
            if first < midnight(day + DAY) + reaches[day] and last >= midnight(day) - reaches[day]:
                readings[day].add(reading)
    return {day: _digest(sorted(readings[day])) for day in sampled}


def with_meanings(
    db: duckdb.DuckDBPyConnection,
    digests: dict[date, str],
    settings: Settings,
    model: str | None = None,
) -> dict[date, str]:
    """Add to each day's digest what the series seen until then mean, so a new one reopens none."""
    begun = db.execute(
        "select greatest(first_day, valid_from::date), sum(hash(meaning::varchar)) from ("
        " select first_day, valid_from, row(*columns(* exclude (first_day, valid_to, series_id, "
        " span_id))) as meaning from drafting.int_telemetry_series) group by all"
    ).fetchall()
    extended = {}
    for day, digest in digests.items():
        end = midnight(day + DAY) + margin(settings, model) - timedelta.resolution
        extended[day] = _digest([digest, sum(sum_ for at, sum_ in begun if at <= end.date())])
    return extended


def definition_digest(settings: Settings) -> str:
    """Digest the roll-ups' SQL: the models, and the settings that they or their macros name."""
    files = [
        *_FOLDER.glob("*.sql"),
        *PROJECT_FOLDER.rglob("int_telemetry_readings.sql"),
        *(PROJECT_FOLDER / "macros").glob("*.sql"),
    ]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    named = {name: value for name, value in dbt_variables(settings).items() if name in text}
    return _digest([models_digest(), named, duckdb.__version__])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]
