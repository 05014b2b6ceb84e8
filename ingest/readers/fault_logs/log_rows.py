"""Turns a log's split lines into rows of the raw tables, whichever form the log had."""

from collections.abc import Iterator

from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.readers.fault_logs import error_messages, messages
from fleetgauge.ingest.readers.fault_logs.clocks import place_in_time
from fleetgauge.ingest.tables.gpu_errors import TABLE as GPU_ERRORS
from fleetgauge.ingest.tables.gpu_sightings import TABLE as GPU_SIGHTINGS
from fleetgauge.ingest.tables.link_events import TABLE as LINK_EVENTS
from fleetgauge.ingest.tables.log_spans import TABLE as LOG_SPANS
from fleetgauge.warehouse.sql_text import literal

_NAMELESS = "('localhost', 'localhost.localdomain')"


def log_rows(reading: Reading) -> Iterator[Rows]:
    """The rows of the table `split`."""
    place_in_time(reading)
    _name_nodes(reading)
    untimed = f"from ({messages.LINK_EVENTS}) where occurred_at is null"
    if count := reading.db.execute(f"select count(*) {untimed}").fetchall()[0][0]:
        reading.warn(f"{count:,} change(s) of a link's carrier have no time, and are left out")
    is_quiet = True
    for table, query in (
        (GPU_ERRORS, error_messages.GPU_ERRORS),
        (GPU_SIGHTINGS, messages.GPU_SIGHTINGS),
        (LINK_EVENTS, f"from ({messages.LINK_EVENTS}) where occurred_at is not null"),
    ):
        reading.db.execute(f"create table found_{table.name} as {query}")
        if reading.db.execute(f"from found_{table.name} limit 1").fetchall():
            is_quiet = False
            yield Rows(table, f"from found_{table.name}")
    yield Rows(LOG_SPANS, _spans(reading), is_by_product=not is_quiet)


def _name_nodes(reading: Reading) -> None:
    """Make the table `entries`.

    If the file names only one host, lines with no host get that one.
    """
    ((hosts, host),) = reading.db.execute(
        f"select count(distinct host), min(host) from timed where host not in {_NAMELESS}"
    ).fetchall()
    if not hosts and reading.options.node is None:
        raise reading.refuse(
            "its lines name no host; add --node NAME, or --node {stem} for a file per node"
        )
    only_host = literal(host) if hosts == 1 else "null::varchar"
    node = f"case when host not in {_NAMELESS} then host else {only_host} end"
    reading.db.execute(f"create table entries as {messages.entries(node)}; drop table timed")
    reading.db.execute(
        "create table watched as select node, min(source_line) as source_line, "
        "min(occurred_at) as first_line_at, max(occurred_at) as last_line_at, sum(lines) as lines, "
        f"sum({messages.DROPPED_LINES}) as dropped_lines "
        f"from entries where node is not null or {hosts} = 0 group by node"
    )


def _spans(reading: Reading) -> str:
    """A node counts as watched for the whole file, as a healthy one may be silent for weeks."""
    as_of = reading.options.as_of
    exported = f"timestamptz {literal(str(as_of))}" if as_of else "null"
    return f"""
        select
            *,
            '{_kind_of_log(reading)}' as log,
            if(first_line_at is null, null, min(first_line_at) over ()) as watched_from,
            if(first_line_at is null, null, greatest(max(last_line_at) over (), {exported}))
                as watched_to
        from watched
    """


def _kind_of_log(reading: Reading) -> str:
    """Who writes this log. Only in the kernel's does the lack of an Xid mean anything."""
    found = reading.db.execute("select distinct program from entries").fetchall()
    programs = {program for (program,) in found}
    marks = (" kernel: ", " systemd[1]: ", '"kernel"')
    if "kernel" in programs or any(mark in reading.head.text for mark in marks):
        return "kernel"
    if "nv-fabricmanager" in programs:
        return "fabric_manager"
    reading.warn("it shows no message of the kernel, so its nodes don't count as watched for Xids")
    return "other"
