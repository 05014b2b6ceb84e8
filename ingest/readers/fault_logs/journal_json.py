"""`journalctl -o json`: one entry a line, timed in microseconds."""

from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.fault_logs.log_rows import log_rows
from fleetgauge.ingest.readers.fault_logs.messages import is_of_interest
from fleetgauge.ingest.readers.fault_logs.text_lines import choose_lines
from fleetgauge.ingest.text.content import Head

_TIME_KEY = '"__REALTIME_TIMESTAMP"'
# The first five digits of a time in microseconds change about once a day.
_HOST_AND_DAY = (
    """regexp_extract(line, '"_HOSTNAME" ?: ?"([^"]*)"', 1), """
    f"""regexp_extract(line, '{_TIME_KEY} ?: ?"?([0-9]{{5}})', 1)"""
)
_FIELDS = {
    "__REALTIME_TIMESTAMP": "varchar",
    "_SOURCE_MONOTONIC_TIMESTAMP": "bigint",
    "_HOSTNAME": "varchar",
    "_TRANSPORT": "varchar",
    "SYSLOG_IDENTIFIER": "varchar",
    "MESSAGE": "varchar",
}


def _detect(head: Head, options: ReadOptions) -> bool:
    return head.is_json and _TIME_KEY in head.text[:65_536]


def _read(reading: Reading) -> Iterator[Rows]:
    first = reading.head.lines[0]
    if _TIME_KEY not in first or not first.lstrip().startswith("{"):
        raise reading.refuse("it is not one entry a line; export it with `journalctl -o json`", 1)
    is_in_bytes = r"""regexp_matches(line, '"MESSAGE" ?: ?\[')"""
    choose_lines(reading, _HOST_AND_DAY, f"{is_of_interest('line')} or {is_in_bytes}")
    fields = str(_FIELDS).replace("'", '"')
    reading.db.execute(f"""
        create table split as
        with decoded as (
            select *, if(json_valid(line), line, null) as json, from_json(json, '{fields}') as entry
            from chosen
        )
        select
            source_line, line, lines, 'journal' as form,
            coalesce(entry.__REALTIME_TIMESTAMP, 'none') as stamp,
            entry._HOSTNAME as host,
            case
                when entry._TRANSPORT = 'kernel' then 'kernel'
                when json is not null then coalesce(entry.SYSLOG_IDENTIFIER,
                    if(entry._TRANSPORT is null, 'kernel', entry._TRANSPORT))
            end as program,
            -- A message with an unprintable character comes as a list of bytes.
            coalesce(
                case when json_type(json, '$.MESSAGE') = 'ARRAY' then array_to_string(
                    [chr(byte) for byte in try_cast(entry.MESSAGE as utinyint[])], '') end,
                entry.MESSAGE,
                line
            ) as message,
            entry._SOURCE_MONOTONIC_TIMESTAMP / 1e6 as uptime_s
        from decoded;
        drop table chosen
    """)
    return log_rows(reading)


READER = Reader("journal-json", _detect, _read)
