"""`nvidia-smi --query-gpu` and `--query-remapped-rows`, as CSV. A loop's log can be large."""

import re
from collections.abc import Iterator, Sequence

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.gpu_tools.clock import warn_if_cut
from fleetgauge.ingest.readers.gpu_tools.fields import fields, known_spellings, spelling
from fleetgauge.ingest.readers.gpu_tools.gpu_rows import gpu_rows
from fleetgauge.ingest.readers.gpu_tools.markers import NO_HANDLE, SIGNALS, sql_is_no_value
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse.sql_text import literal

# pdsh and clush begin each line with the node's name.
_NODE_PREFIX = r"^([A-Za-z0-9][A-Za-z0-9_.-]*): "
_NAME = r'[ "]*([A-Za-z_][A-Za-z0-9_.]*)(?: \[([^\],]*)\])?[ "]*'
_OWN_NAMES = {"uuid", "gpu_uuid", "gpu_bus_id", "driver_version", "vbios_version"}
_PLAIN_TABLE_NAMES = {"gpus", "metric", "started_at", "occurred_at", "installed_at", "failed"}
_GPU_KEYS = {"gpu", "gpu_uuid", "pci_address"}
_MOST_HEADERS = 20


def _names(cells: Sequence[str]) -> list[str] | None:
    """The columns' names, if these cells are a header of nvidia-smi's."""
    names = [spelling(found[1]) for cell in cells if (found := re.fullmatch(_NAME, cell))]
    known = known_spellings().intersection(names)
    fitting = [name for name in names if name in known or "." in name]
    is_header = (
        len(names) == len(cells)
        and any("." in name or name in _OWN_NAMES for name in known)
        and len(fitting) * 2 > len(names)
        and not _PLAIN_TABLE_NAMES.intersection(names)
    )
    return names if is_header else None


def _detect(head: Head, options: ReadOptions) -> bool:
    rows = [re.sub(_NODE_PREFIX, "", line).split(",") for line in head.lines[:10]]
    if options.columns and _names(options.columns):
        return not head.is_json and any(len(row) == len(options.columns) for row in rows)
    return any(_names(row) for row in rows)


def _read(reading: Reading) -> Iterator[Rows]:
    warn_if_cut(reading)
    prefix = f"regexp_extract(line, '{_NODE_PREFIX}', 1)"
    reading.db.execute(
        f"create view lines as select *, regexp_full_match(line, '{_NAME}(,{_NAME})*') "
        "as is_words from (select source_line, nullif(host, '') as host, "
        "if(host = '', line, line[length(host) + 3:]) as line "
        f"from (select *, {prefix} as host from ({reading.lines_query()}))) where trim(line) != ''"
    )
    headers = _headers(reading)
    columns = {header: _columns(reading, header, line) for header, line in headers.items()}
    present = {name for own in columns.values() for name in own} | {"node", "gpu", "pci_address"}
    selects = [
        _select(_lines_under(header, list(headers)), header.count(",") + 1, own)
        for header, own in columns.items()
    ]
    rows = f"({' union all by name '.join(selects)})"
    return gpu_rows(reading, rows, [name for name in fields() if name in present])


def _headers(reading: Reading) -> dict[str, int]:
    """Each distinct header and its first line. That of `--columns` is on line 0."""
    telling = [name for name in known_spellings() if "." in name or name in _OWN_NAMES]
    pattern = "|".join(map(re.escape, [*telling, "clocks_throttle_", "index"]))
    found = reading.db.execute(
        "select line, min(source_line) from lines where is_words "
        f"and regexp_matches(lower(line), {literal(pattern)}) "
        f"group by line order by 2 limit {_MOST_HEADERS + 1}"
    ).fetchall()
    if len(found) > _MOST_HEADERS:
        raise reading.refuse(f"it has over {_MOST_HEADERS} different headers; split the file")
    headers = {",".join(reading.options.columns): 0} if reading.options.columns else {}
    headers |= {line: number for line, number in found if line not in headers}
    if not headers:
        raise reading.refuse("it has no header; give the list that was queried with --columns")
    return headers


def _columns(reading: Reading, header: str, line: int) -> dict[str, str]:
    """SQL for the cell of each field that the header has."""
    positions, units = {}, {}
    for position, cell in enumerate(header.split(","), start=1):
        if found := re.fullmatch(_NAME, cell):
            positions[spelling(found[1])], units[spelling(found[1])] = position, found[2]
    columns = {}
    for name, field in fields().items():
        paths = [path for path in field.spellings if path in positions]
        for path in paths:
            if units[path] not in (None, field.unit):
                cause = f"{path} is in {units[path]}, not {field.unit or 'plain text'}"
                raise reading.refuse(f"{cause}; export it as nvidia-smi prints it", line or None)
        cells = [f"trim(cells[{positions[path]}], ' \"')" for path in paths]
        preferred = [f"if({sql_is_no_value(cell)}, null, {cell})" for cell in cells[:-1]]
        if cells:
            columns[name] = f"coalesce({', '.join([*preferred, cells[-1]])})"
    if any(fields()[name].section == "metrics" for name in columns) and not _GPU_KEYS & {*columns}:
        cause = "no column says which GPU a row is of; add index, uuid or pci.bus_id to the query"
        raise reading.refuse(cause, line or None)
    return columns


def _lines_under(header: str, headers: list[str]) -> str:
    """Lines above every header go with the first."""
    is_header = f"line in ({', '.join(map(literal, headers))})"
    if len(headers) == 1:
        return f"(from lines where not {is_header})"
    latest = f"last(if({is_header}, line, null) ignore nulls) "
    latest += "over (partition by host order by source_line)"
    return (
        f"(from lines qualify coalesce({latest}, {literal(headers[0])}) = {literal(header)} "
        f"and not {is_header})"
    )


def _select(lines: str, width: int, columns: dict[str, str]) -> str:
    cells = {name: f"if(is_whole, {cell}, null)" for name, cell in columns.items()}
    for name, group in (("gpu", 1), ("pci_address", 2)):
        named = f"nullif(regexp_extract(line, '{NO_HANDLE}', {group}), '')"
        cells[name] = f"if(is_unreachable, {named}, {cells.get(name, 'null')})"
    cells["node"] = f"coalesce(host, {cells.get('node', 'null')})"
    split = (
        "select *, string_split(line, ',') as cells, "
        f"starts_with(line, 'Unable to determine the device handle') as is_unreachable from {lines}"
    )
    has_signal = " or ".join(f"contains(line, '{words}')" for words in SIGNALS)
    return (
        "select source_line, source_line as row_order, null as is_first, "
        "nullif(is_unreachable, false) as is_unreachable, "
        f"if(is_unreachable or {has_signal}, line, null) as signals, "
        "if(is_whole, null, line) as source_text, if(is_whole or is_unreachable, null, "
        f"concat('it has ', len(cells), ' cell(s), not the {width} of its header')) "
        f"as source_problem, {', '.join(f'{cell} as {name}' for name, cell in cells.items())} "
        f"from (select *, len(cells) = {width} and not is_unreachable as is_whole from ({split}))"
    )


READER = Reader("nvidia-smi-csv", _detect, _read)
