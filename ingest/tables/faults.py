"""Faults as a site lists them: one row per episode on one component."""

from dataclasses import replace

from fleetgauge.ingest.schema import (
    CLUSTER,
    ONE_NODE,
    STILL_OPEN,
    UNKNOWN_END,
    Check,
    Column,
    Kind,
    PlainForm,
    RawTable,
    Rule,
    end_column,
    in_order,
    node_column,
)

_PLACES = ("node", "switch", "domain", "rack", "building", "filesystem")
# Where a ticket has several, the outage's own times come before the ticket's.
_STARTS = (
    *("started", "start_date", "begin", "outage_start", "down_at", "failed_at", "detected_at"),
    *("triggered_at", "reported_at", "opened_at", "opened", "opened_on", "open_time"),
    *("date_opened", "created_at", "created", "created_on", "creation_date", "sys_created_on"),
)
_ENDS = (
    *("ended", "end_date", "outage_end", "up_at", "restored_at", "restored", "recovered_at"),
    *("fixed_at", "fixed", "resolved_at", "resolved", "resolved_on", "resolved_date"),
    *("date_resolved", "resolution_date", "solved_at", "solved", "closed_at", "closed"),
    *("closed_on", "closed_date", "close_time", "date_closed"),
)
_NODES = ("server", "machine", "cmdb_ci", "configuration_item")
_DESCRIPTIONS = ("short_description", "summary", "title", "subject")

TABLE = RawTable(
    name="faults",
    columns=(
        CLUSTER,
        replace(node_column(required=False), aliases=_NODES),
        *(Column(place, Kind.NAME) for place in _PLACES[1:]),
        Column(
            "started_at",
            Kind.TIME,
            True,
            headers=("started_at", "start", "start_time"),
            aliases=_STARTS,
        ),
        replace(
            end_column("ended_at", "end", "end_time"),
            aliases=_ENDS,
            no_value=f"{STILL_OPEN}|{UNKNOWN_END}",
        ),
        Column("failure_class", Kind.NAME, headers=("failure_class", "class")),
        Column(
            "description",
            Kind.TEXT,
            headers=("description", "cause", "reason"),
            aliases=_DESCRIPTIONS,
        ),
        Column("gpu", Kind.NAME),
        Column("planned", Kind.FLAG),
        Column("source_level", Kind.NAME, native_only=True),
        # With relative times, an end of 0 is a real end, and not a missing one.
        Column("end_is_unknown", Kind.FLAG, native_only=True, tidy="{} and read_ended_at is null"),
    ),
    event_time="started_at",
    rules=(
        Rule(
            f"coalesce({', '.join(_PLACES)}) is null",
            "it names no node, switch, domain, rack, building or filesystem",
        ),
        *ONE_NODE,
        in_order("started_at", "ended_at"),
    ),
    checks=(
        Check(
            "no_fault_ends",
            "select case when count(ended_at) = 0 then count(*) else 0 end from accepted "
            "where end_is_unknown is not true",
            "{count} fault(s) are open and none has ended, so each of their nodes counts as down "
            "ever since; if the ends are in another column, add --map ended_at=COLUMN",
        ),
        Check(
            "unknown_ends",
            "select count(*) from accepted where end_is_unknown",
            "the end of {count} fault(s) is unknown, so their periods have no availability; give "
            "each an ended_at, or name the column that holds it with --map ended_at=COLUMN",
        ),
    ),
    plain=PlainForm(
        needs=(_PLACES, "started_at"), never_with=("passed", "failed", "event", "installed_at")
    ),
)
