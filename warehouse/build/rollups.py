"""The models that roll telemetry up by day, and which days each must be run for.

A day's rows are stored between builds. So they may depend only on that day's samples, a margin
around it, the series seen up to then, and the settings.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Literal

import duckdb
from pydantic import BaseModel

from fleetgauge.warehouse.build.dbt_project import dbt_variables, models_digest
from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER, project_config, project_files
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.store.manifest import Part, Source
from fleetgauge.warehouse.workspace.settings import Settings

TELEMETRY = "telemetry"
DAY = timedelta(days=1)
BATCH_SAMPLES = 4_000_000
_FOLDER = PROJECT_FOLDER / "intermediate" / "rollups"
# How far to either side of a snapshot a roll-up may look for scraped samples.
_SNAPSHOT_SKEW = timedelta(minutes=10)


class Rollup(BaseModel):
    """A model in the roll-ups' folder, with its `meta` from dbt_project.yml."""

    name: str
    margin: Literal["always", "near_snapshots", "never"] = "always"
    """When it reads samples from just outside the day."""
    series_model: str | None = None
    """The model that identifies the series from this roll-up. The other roll-ups read that."""


@cache
def _rollups() -> dict[str, Rollup]:
    # Read without dbt, since the raw schema is laid out before dbt can run.
    project = project_config()
    configs = project["models"][project["name"]][_FOLDER.name]
    names = sorted(path.stem for path in _FOLDER.glob("*.sql"))
    return {name: Rollup(name=name, **configs.get(name, {}).get("+meta", {})) for name in names}


def rollup_names() -> list[str]:
    return list(_rollups())


def spellings_rollup() -> Rollup:
    """The first roll-up. It lists each day's series as the files spell them."""
    (first,) = (rollup for rollup in _rollups().values() if rollup.series_model)
    return first


def margin(settings: Settings, model: str | None = None) -> timedelta:
    """How far beyond its day a roll-up may look. With no model, the most that any does."""
    if model and _rollups()[model].margin == "never":
        return timedelta()
    return max(_SNAPSHOT_SKEW, timedelta(minutes=settings.metrics.telemetry_gap_minutes))


def margins(
    sources: Iterable[Source], settings: Settings, model: str | None
) -> defaultdict[date, timedelta]:
    """How far a roll-up looks beyond each day."""
    reach = margin(settings, model)
    if not model or _rollups()[model].margin != "near_snapshots":
        return defaultdict(lambda: reach)
    snapshots = [(a, b) for source, _, a, b in telemetry_parts(sources) if is_snapshot(source)]
    return defaultdict(timedelta, {day: reach for span in snapshots for day in days_within(*span)})


def is_snapshot(source: Source) -> bool:
    """Whether its samples come from one run of a tool, such as nvidia-smi, and not a scraper."""
    return source.format not in (TELEMETRY, "prometheus-text", "prometheus-json")


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def telemetry_parts(sources: Iterable[Source]) -> Iterator[tuple[Source, Part, datetime, datetime]]:
    """Each stored part of the telemetry, with the times of its first and last sample."""
    for source in sources:
        for part in source.parts:
            if part.table == TELEMETRY and part.first_at and part.last_at:
                yield source, part, part.first_at, part.last_at


def days_within(first: datetime, last: datetime) -> Iterator[date]:
    return (first.date() + DAY * n for n in range((last.date() - first.date()).days + 1))


def batches(days: Iterable[date], sources: Iterable[Source]) -> list[list[date]]:
    """Group the days, in order, into about BATCH_SAMPLES each. No days give one empty group."""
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
        # Every group may scan the whole of an unsorted file, so split a file at most four ways.
        if size >= max(BATCH_SAMPLES, largest_part[day] / 4):
            groups.append([])
            size = 0
        groups[-1].append(day)
        size += samples[day]
    return groups


def sample_digests(
    sources: Iterable[Source], settings: Settings, model: str | None = None
) -> dict[date, str]:
    """For each day that may have samples, a digest of the files that reach it or its margin."""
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


def with_series(
    db: duckdb.DuckDBPyConnection,
    digests: dict[date, str],
    settings: Settings,
    model: str | None = None,
) -> dict[date, str]:
    """Add to each day's digest the identity of the series seen up to that day.

    Later series are left out, so that a new GPU doesn't make every earlier day stale.
    """
    begun = db.execute(
        "select greatest(first_day, valid_from::date), sum(hash(meaning::varchar)) from ("
        " select first_day, valid_from, row(*columns(* exclude (first_day, valid_to, series_id, "
        f" span_id))) as meaning from drafting.{spellings_rollup().series_model}) group by all"
    ).fetchall()
    extended = {}
    for day, digest in digests.items():
        end = midnight(day + DAY) + margin(settings, model) - timedelta.resolution
        extended[day] = _digest([digest, sum(sum_ for at, sum_ in begun if at <= end.date())])
    return extended


def definition_digest(settings: Settings) -> str:
    """Digest the models, and the settings that a roll-up, its inputs or a macro mentions."""
    text = "".join(path.read_text(encoding="utf-8") for path in _FOLDER.glob("*.sql"))
    inputs = set(re.findall(r"ref\('(\w+)'\)", text))
    for path in project_files():
        if path.stem in inputs or path.parent == PROJECT_FOLDER / "macros":
            text += path.read_text(encoding="utf-8")
    named = {name: value for name, value in dbt_variables(settings).items() if name in text}
    return _digest([models_digest(), named, duckdb.__version__])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]
