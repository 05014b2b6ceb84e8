"""Gives the lines of a log their times: years for syslog, and a wall clock for uptimes."""

from datetime import date, timedelta

from fleetgauge.ingest.cells import times
from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.fault_logs.line_forms import DMESG, KMSG, LEAD, uncoloured
from fleetgauge.warehouse.sql_text import literal

# A log steps back a little where hosts disagree or rotated files were joined newest first. Only
# a longer step is a new year.
_YEAR_STEP_DAYS = 92
_STRAGGLER_DAYS = 31
_REBOOT_STEP_S = 10
_LEAP_YEAR = 2000
_RELATIVE = "form in ('dmesg', 'kmsg', 'monotonic')"


def place_in_time(reading: Reading) -> None:
    """Make the table `timed` from `split`.

    `split` has source_line, line, lines (how many it stands for), form, stamp, host, program,
    message and uptime_s. `timed` adds occurred_at, clock, is_clock_impossible, is_local,
    time_problem and source_remark.
    """
    zone = literal(reading.zones.default)
    _find_years(reading)
    is_utc = reading.zones.default == "UTC"
    in_utc = "local_at" if is_utc else times.local_to_utc("local_at", zone)
    reading.db.execute(rf"""
        create table timed as
        with read as (
            select
                split.*,
                case
                    when form = 'classic' then
                        try_strptime(year || ' ' || stamp,
                            ['%Y %b %d %H:%M:%S', '%Y %b %d %H:%M:%S.%f'])
                    when form = 'dmesg_ctime' then try_strptime(stamp, '%b %d %H:%M:%S %Y')
                    when form = 'fabric_manager' then try_strptime(stamp, '%b %d %Y %H:%M:%S')
                    when form = 'iso' then {times.local_time("stamp")}
                end as local_at,
                case
                    when form in ('iso', 'dmesg_iso') then
                        {times.exact_time("replace(stamp, ',', '.')")}
                    when form = 'utc' then try_cast(stamp as timestamp)
                    when form = 'unix' then
                        make_timestamp(try_cast(replace(stamp, '.', '') as bigint))
                    when form = 'journal' then try(make_timestamp(stamp::bigint))
                    when {_RELATIVE} then {_since_boot(reading)}
                end as exact_at
            from split left join years using (source_line)
        ),
        judged as (
            select
                *,
                coalesce(exact_at, {in_utc}) as stated_at,
                stated_at not between '{times.FIRST_YEAR}-01-02' and '{times.LAST_YEAR}-12-31'
                    as is_clock_impossible
            from read
        )
        select
            source_line, line, lines, form, host, program, message, uptime_s, is_clock_impossible,
            local_at is not null as is_local,
            if(is_clock_impossible, null, stated_at)::timestamptz as occurred_at,
            form || if(form in ('iso', 'classic'), strlen(stamp)::varchar, '') as clock,
            case when stated_at is null and not {_RELATIVE} then
                'there is no such time as ' || stamp
                || if(form = 'classic', ' in that year; check --start-date', '')
            end as time_problem,
            case
                when is_clock_impossible then 'the clock is impossible, so the row has no time'
                else {"null" if is_utc else times.clock_change_remark("local_at", zone)}
            end as source_remark
        from judged;
        drop table split
    """)
    local = reading.db.execute("from timed where is_local limit 1")
    reading.has_local_times = bool(local.fetchall())


def _find_years(reading: Reading) -> None:
    """Make the table `years`, for the lines whose stamp has none."""
    reading.db.execute(f"""
        create table years as
        with dated as (
            select source_line, try_strptime(
                '{_LEAP_YEAR} ' || regexp_extract(stamp, '^... +[0-9]+'), '%Y %b %d')::date as day
            from split where form = 'classic'
        ),
        stepped as (
            select *, day - lag(day) over (order by source_line) as step
            from dated where day is not null
        )
        select
            source_line,
            day,
            sum(case when step < -{_YEAR_STEP_DAYS} then 1
                when step > {366 - _STRAGGLER_DAYS} then -1 else 0 end
            ) over (order by source_line)::int as year,
            abs(step) between {_YEAR_STEP_DAYS} and {366 - _YEAR_STEP_DAYS} as is_jump
        from stepped
    """)
    ((first, last, jump_line),) = reading.db.execute(
        "select min((year, day)), max((year, day)), min(source_line) filter (is_jump) from years"
    ).fetchall()
    if first is None:
        return
    reading.db.execute(f"update years set year = year + {_base_year(reading, first, last)}")
    if jump_line:
        reading.warn(
            f"its dates jump by months on line {jump_line} and carry no year, so the years from "
            "there on are a guess; export it with years, as `journalctl -o short-iso` does"
        )


def _base_year(reading: Reading, first: tuple[int, date], last: tuple[int, date]) -> int:
    """The year of the file's first line. `first` and `last` count their years from it."""
    if start := reading.options.start_date:
        is_next_year = (start.replace(year=_LEAP_YEAR) - first[1]).days > _STRAGGLER_DAYS
        return start.year + is_next_year - first[0]
    # A log's local day can be ahead of the export's day in UTC.
    end = (reading.options.as_of or reading.modified_at).date() + timedelta(days=1)
    last_year = end.year - (last[1] > end.replace(year=_LEAP_YEAR))
    if reading.options.as_of is None:
        reading.warn(
            f"its lines carry no year, so the file's own time was used, which ends it in "
            f"{last_year}; if that is wrong, ingest it again with --start-date"
        )
    return last_year - last[0]


def _since_boot(reading: Reading) -> str:
    """SQL for the time of a line that has only an uptime."""
    ((lines, hosts),) = reading.db.execute(
        f"select count(*), count(distinct host) from split where {_RELATIVE}"
    ).fetchall()
    boot_time = reading.options.boot_time
    if lines and boot_time is None:
        reading.warn(
            "its times are seconds since boot, so its lines have no wall-clock time and make no "
            "fault; add --boot-time, which `uptime -s` prints"
        )
    elif hosts > 1:
        reading.warn(
            "one --boot-time can't fit its several hosts, so their lines have no wall-clock time; "
            "export them with `dmesg --time-format iso`"
        )
    if not lines or boot_time is None or hosts > 1:
        return "null::timestamp"
    last_boot_line = _last_boot_line(reading)
    if last_boot_line:
        reading.warn(
            f"the node booted again on line {last_boot_line}, and --boot-time is taken for that "
            "boot; the lines before it have no wall-clock time"
        )
    booted = f"timestamp {literal(str(boot_time.replace(tzinfo=None)))}"
    return (
        f"case when source_line >= {last_boot_line} "
        f"then try({booted} + to_microseconds(round(uptime_s * 1e6)::bigint)) end"
    )


def _last_boot_line(reading: Reading) -> int:
    """The line where the last boot begins.

    Uptime also steps back where a second dump was appended, but there the lines repeat.
    """
    scan = reading.lines_query()
    if "\x1b" in reading.head.text:
        scan = uncoloured(f"({scan})")
    seconds = f"regexp_extract(line, {literal(f'^{LEAD}{DMESG.pattern}')}, 2)"
    microseconds = f"regexp_extract(line, {literal(f'^{KMSG.pattern}')}, 1)"
    uptime = f"coalesce(try_cast({seconds} as double), try_cast({microseconds} as double) / 1e6)"
    reading.db.execute(f"""
        create table steps_back as
        select source_line, earlier_line
        from (
            select *, lag(uptime_s) over () as earlier_s, lag(line) over () as earlier_line
            from (select *, {uptime} as uptime_s from ({scan})) where uptime_s is not null
        )
        where uptime_s < earlier_s - {_REBOOT_STEP_S}
    """)
    if not reading.db.execute("from steps_back limit 1").fetchall():
        return 0
    ((line,),) = reading.db.execute(f"""
        select coalesce(max(steps_back.source_line), 0)
        from steps_back anti join ({scan}) as later
            on later.line = earlier_line and later.source_line >= steps_back.source_line
    """).fetchall()
    return int(line)
