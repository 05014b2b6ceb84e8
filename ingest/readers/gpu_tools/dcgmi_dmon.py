"""`dcgmi dmon`: a line per entity and tick, which has a time only if a pipe put one before it."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.gpu_tools import clock
from fleetgauge.ingest.readers.gpu_tools.dmon_tags import FIELDS
from fleetgauge.ingest.tables.telemetry import TABLE as TELEMETRY
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse.sql_text import literal

_HEADER = re.compile(rf"(?:{clock.ISO_TIME} +)?# ?Entity\s+[A-Z]")
# MIG instances repeat their GPU's values, and the rest are no GPUs.
_OTHER_ENTITIES = "('GPU-I', 'GPU-CI', 'vGPU', 'Switch', 'Link', 'CPU', 'Core', 'ConnectX')"


def _detect(head: Head, options: ReadOptions) -> bool:
    return any(_HEADER.match(line.strip()) for line in head.lines[:3])


def _read(reading: Reading) -> Iterator[Rows]:
    clock.require_node(reading)
    clock.warn_if_cut(reading)
    reading.db.execute(
        "create table lines as select source_line, line, nullif(ts, '') as ts, "
        r"regexp_extract_all(line[length(ts) + 1:], '\S+') as words from "
        f"(select *, regexp_extract(line, '^{clock.ISO_TIME}') as ts "
        f"from ({reading.lines_query()})) where len(words) > 0"
    )
    metrics = _metrics(reading)
    if reading.db.execute(f"from lines where words[1] in {_OTHER_ENTITIES} limit 1").fetchall():
        reading.warn("only its lines for whole GPUs are read")
    samples = (
        "(from lines where not starts_with(words[1], '#') and upper(words[1]) != 'ID' "
        f"and words[1] not in {_OTHER_ENTITIES})"
    )
    reading.db.execute(
        "create table samples as select *, null::varchar as node, words[2] as gpu, "
        "row_number() over (partition by words[1], words[2] order by source_line) as snapshot "
        f"from {clock.with_stated_time(reading, samples)}"
    )
    problem = (
        "case when words[1] != 'GPU' or try_cast(gpu as uinteger) is null then 'it names no GPU' "
        f"when len(words) != {len(metrics) + 2} then concat('it has ', len(words) - 2, "
        f"' value(s) for {len(metrics)} column(s); wide values may have run together') "
        f"else {clock.TIME_PROBLEM} end"
    )
    judged = f"(select *, {problem} as source_problem from {clock.with_time(reading, 'samples')})"
    yield Rows(
        TELEMETRY,
        "select source_line, source_remark, observed_at as ts, gpu, "
        f"unnest([{', '.join(map(literal, metrics))}]) as metric, unnest(words[3:]) as value "
        f"from {judged} where source_problem is null union all by name select source_line, "
        f"source_problem, line as source_text from {judged} where source_problem is not null",
    )


def _metrics(reading: Reading) -> list[str]:
    headers = reading.db.execute(
        "select words[list_position(words, if(words[1] = '#', 'Entity', '#Entity')) + 1:] as tags, "
        "min(source_line) from lines where words[1] = '#Entity' or words[:2] = ['#', 'Entity'] "
        "group by tags order by 2 limit 2"
    ).fetchall()
    if len(headers) > 1:
        raise reading.refuse("its columns change here; give each run its own file", headers[1][1])
    tags = reading.options.columns or (headers[0][0] if headers else ())
    if not tags:
        raise reading.refuse("it has no #Entity line; name its fields with --columns")
    if headers and len(tags) != len(headers[0][0]):
        cause = f"--columns names {len(tags)} field(s), but it has {len(headers[0][0])}"
        raise reading.refuse(f"{cause}; name each column after the entity", headers[0][1])
    if not reading.options.columns and (unknown := [tag for tag in tags if tag not in FIELDS]):
        reading.warn(
            f"the columns {', '.join(unknown[:10])} are unknown and keep their tags as names; "
            "give every column's DCGM name with --columns"
        )
    return [FIELDS.get(tag.strip(), tag.strip()) for tag in tags]


READER = Reader("dcgmi-dmon", _detect, _read)
