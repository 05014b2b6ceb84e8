"""The JSON Lines of Google's `resiliency` and `ml-goodput-measurement` libraries."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.cells import times
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.training import recorder_entries, resiliency_entries
from fleetgauge.ingest.tables.training_events import TABLE
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse.sql_text import literal

_SIGNATURE = re.compile(
    r'"(?:step|job|tpu_init|training_prep)_start_time" *:'
    r'|"event_type" *: *"(?:job_started|user_scheduled|checkpoint_(?:saved|loaded))"'
)
_FIELDS = {
    **dict.fromkeys(("job_name", "event_type", "timestamp"), "varchar"),
    **dict.fromkeys(("node_rank", "step", "step_count", *recorder_entries.TIME_KEYS), "double"),
    **dict.fromkeys(recorder_entries.LENGTH_KEYS, "double"),
}
_LAST_SECOND = 32e9


def _detect(head: Head, options: ReadOptions) -> bool:
    start = head.text[:65_536]
    return head.is_json and '"job_name"' in start and _SIGNATURE.search(start) is not None


def _read(reading: Reading) -> Iterator[Rows]:
    first = reading.head.lines[0].strip()
    if first.startswith("[") or first == "{":
        raise reading.refuse("it is not one entry a line; convert it with `jq -c '.[]'`", 1)
    reading.db.execute(f"create table entries as {_entries(reading)}")
    resiliency_entries.number_launches(reading)
    query = f"""
        select * exclude (started_at, ended_at), 'goodput-events' as recorded_by,
            to_timestamp(started_at) as started_at, to_timestamp(ended_at) as ended_at
        from (
            ({resiliency_entries.ROWS}) union all by name ({recorder_entries.rows(reading)})
            union all by name
            select source_line, source_text, source_problem from entries
            where source_problem is not null
        )
    """
    yield Rows(TABLE, query)


def _entries(reading: Reading) -> str:
    """A row per line: its `kind`, which is the event or the key, and its Unix time.

    A line of no known kind stays, since a filter here would have DuckDB parse each line twice.
    """
    keys = recorder_entries.TIME_KEYS
    shape = str(_FIELDS).replace("'", '"')
    key = " ".join(f"when entry.{name} is not null then '{name}'" for name in keys)
    seconds = f"coalesce({', '.join(f'entry.{name}' for name in keys)})"
    length = f"coalesce({', '.join(f'entry.{name}' for name in recorder_entries.LENGTH_KEYS)})"
    timed = (recorder_entries.SAVE, recorder_entries.RESTORE)
    local = times.local_time("entry.timestamp")
    zone = literal(reading.zones.default)
    exact = times.exact_time("if(contains(entry.timestamp, ':'), entry.timestamp, null)")
    job = literal(reading.options.job) if reading.options.job else "entry.job_name"
    return f"""
        with decoded as (
            select source_line, line, try(from_json(
                -- An export of Cloud Logging wraps each entry.
                if(contains(line, '"jsonPayload"'), line ->> 'jsonPayload', line), '{shape}'
            )) as entry
            from ({reading.lines_query()}) where contains(line, '{{') or trim(line) != ''
        ),
        named as (
            select
                source_line, line, entry is null as is_broken, {job} as job_id, entry.node_rank,
                coalesce(entry.step, entry.step_count) as step, {length} as took_s,
                case {key} when entry.event_type is not null then entry.event_type
                    when entry.step_count is not null then 'step_start_time' end as kind,
                case when {seconds} between 0 and {_LAST_SECOND} then {seconds}
                    when entry.event_type is not null
                    then epoch(coalesce({exact}, {times.local_to_utc(local, zone)})) end as "at",
                case when entry.event_type is not null
                    then {times.clock_change_remark(local, zone)} end as source_remark
            from decoded
        )
        select
            * exclude (line, is_broken),
            case
                when is_broken then 'the line is not JSON'
                when kind is null then null
                when "at" is null then 'its time is missing or no time'
                when kind in {timed} and (took_s between 0 and {_LAST_SECOND}) is not true
                    then 'its duration is missing or no duration'
                when kind in {("step_start_time", "checkpoint_saved", "checkpoint_loaded", *timed)}
                    and (step >= 0 and step < 1e15 and step = floor(step)) is not true
                    then 'its step is missing or no whole number'
            end as source_problem,
            case when source_problem is not null then line end as source_text
        from named
    """


READER = Reader("goodput-events", _detect, _read)
