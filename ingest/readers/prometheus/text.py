"""The text that dcgm-exporter and node_exporter serve, and OpenMetrics."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.prometheus.labels import (
    EXPORTERS_OWN_METRICS,
    Labels,
    load_label_sets,
    telemetry_and_sightings,
)
from fleetgauge.ingest.text.content import Head

_NAME = "[a-zA-Z_:][a-zA-Z0-9_:]*"
_FIRST_LINE = re.compile(
    rf'# (HELP|TYPE) {_NAME}( |$)|{_NAME} ?\{{ ?\w+="|(DCGM|node)_\w+ +[-+.\deENaInf]+( [\d.]+)?$'
)
_LABEL = re.compile(r'\s*(\w+)\s*=\s*"((?:[^"\\]++|\\.)*+)"\s*(?:,\s*|$)')
_SERIES_AND_REST = r'^([^{\s]*(?:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*(?:"|$))*)?)\}?(.*)$'
# Prometheus writes milliseconds and OpenMetrics seconds. No time since 2000 can be both.
_FIRST_MILLISECONDS = 1e11


def _detect(head: Head, options: ReadOptions) -> bool:
    for line in map(str.strip, head.lines[:20]):
        if _FIRST_LINE.match(line):
            return True
        if not line.startswith("#"):
            break
    return False


def _read(reading: Reading) -> Iterator[Rows]:
    samples = _samples(reading)
    reading.db.execute(
        "create table series as select label_set, metric, stamp is null as is_untimed, "
        "min(source_line) as source_line, min(ts) as first_at, max(ts) as last_at, "
        f"min(value) != max(value) as varies from {samples} where source_problem is null "
        "group by label_set, metric, is_untimed, epoch_us(ts) // 86400000000"
    )
    _require_one_time_per_sample(reading)
    if reading.copy.ends_mid_line:
        reading.warn("its last line has no line end, so its last value may be cut short")
    keys = reading.db.execute("select distinct label_set from series").fetchall()
    label_sets = load_label_sets(
        reading, ((key, parse_labels(key)) for (key,) in keys), _host_by_uname(reading)
    )
    yield from telemetry_and_sightings(reading, samples, "series", label_sets)


def parse_labels(text: str) -> Labels | None:
    """What stands between the braces. None where it is malformed."""
    labels, position = {}, 0
    while position < len(text.rstrip()):
        label = _LABEL.match(text, position)
        if not label:
            return None
        labels[label[1]] = re.sub(r'\\([n"\\])', _unescape, label[2])
        position = label.end()
    return labels


def _unescape(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]


def _samples(reading: Reading) -> str:
    """Most lines have one closing brace and single spaces, and need no pattern with groups."""
    scraped_at = reading.options.as_of or reading.modified_at
    skipped = " or ".join(f"prefix(line, '{start}')" for start in ("#", *EXPORTERS_OWN_METRICS))
    return rf"""(
        with lines as (
            select source_line,
                if(line < '!', regexp_replace(line, '^\s+', ''), line) as line
            from ({reading.lines_query()})
        ),
        cut as (
            select *, string_split(line, '}}') as parts
            from lines where line != '' and not ({skipped})
        ),
        halves as (
            select source_line, line,
                if(len(parts) = 2, parts[1], regexp_extract(line, '{_SERIES_AND_REST}', 1))
                    as series,
                if(len(parts) = 2, parts[2], regexp_extract(line, '{_SERIES_AND_REST}', 2))
                    as rest
            from cut
        ),
        pieces as (
            select source_line, line, series, string_split(series, '{{') as names,
                if(regexp_full_match(rest, '( [^\s#]+)+'), string_split(rest, ' ')[2:],
                    regexp_extract_all(split_part(rest, '#', 1), '\S+')) as words
            from halves
        ),
        fields as (
            select source_line, line, names[1] as name, words, words[2] as stamp,
                try_cast(words[2] as double) as number,
                if(len(names) = 2, names[2], regexp_extract(series, '{{(.*)', 1)) as label_set
            from pieces
        )
        select source_line, line as source_text, stamp, name as metric, label_set,
            try_cast(words[1] as double) as value,
            case when stamp is null then timestamptz '{scraped_at.isoformat()}'
                when number between 0 and 1e14 then make_timestamptz(round(
                    number * if(number < {_FIRST_MILLISECONDS}, 1e6, 1e3))::bigint)
            end as ts,
            case when len(words) not in (1, 2) or not regexp_full_match(name, '{_NAME} *')
                    then 'it is not a sample of the form name{{labels}} value [timestamp]'
                when value is null and not prefix(words[1], '<<<')
                    then concat('value ''', left(words[1], 60), ''' is not a number')
                when ts is null then concat('timestamp ''', left(stamp, 60), ''' is no time')
            end as source_problem
        from fields
    )"""


def _require_one_time_per_sample(reading: Reading) -> None:
    ((untimed, repeated_line),) = reading.db.execute(
        "select count(*), min(source_line) filter (varies) from series where is_untimed"
    ).fetchall()
    if repeated_line:
        raise reading.refuse(
            "this series comes again with another value and no timestamp; save each scrape in "
            "its own file, and give its time with --as-of",
            repeated_line,
        )
    if untimed and not reading.options.as_of:
        reading.warn_of_file_time()


def _host_by_uname(reading: Reading) -> str | None:
    """node_exporter names its host in one sample only."""
    found = reading.db.execute(
        "select distinct label_set from series where metric = 'node_uname_info'"
    ).fetchall()
    if len(found) != 1 or reading.options.node:
        return None
    return (parse_labels(found[0][0]) or {}).get("nodename")


READER = Reader("prometheus-text", _detect, _read)
