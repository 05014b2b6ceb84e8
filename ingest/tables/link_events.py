"""A link of the backend network going `down`, coming `up`, or doing both in a `flap`."""

from fleetgauge.ingest.schema import CLUSTER, Check, Column, Kind, PlainForm, RawTable, node_column

_WORDS = "regexp_replace(lower({0}), '^(link|port|if|interface|oper)?[ _-]*|[ _-]', '', 'g')"
_EVENT = f"""
    case
        when {_WORDS} in ('down', 'downed', 'lostcarrier', 'carrierlost', 'nocarrier') then 'down'
        when {_WORDS} in ('up', 'active', 'recovered', 'gainedcarrier') then 'up'
        when {_WORDS} in ('flap', 'flapped', 'flapping') then 'flap'
        else lower({{0}})
    end
"""
_IS_OTHER = "event not in ('down', 'up', 'flap')"

TABLE = RawTable(
    name="link_events",
    columns=(
        CLUSTER,
        node_column(required=False),
        Column("occurred_at", Kind.TIME, True, headers=("occurred_at", "timestamp", "time", "ts")),
        Column("link", Kind.NAME, required=True),
        Column("event", Kind.NAME, required=True, tidy=_EVENT),
        Column("tier", Kind.NAME, tidy="lower({})"),
        Column("building", Kind.NAME),
        Column("repeats", Kind.INTEGER, native_only=True),
    ),
    event_time="occurred_at",
    checks=(
        Check(
            "no_known_event",
            f"select case when bool_and({_IS_OTHER}) then count(*) else 0 end from accepted",
            "none of its {count} event(s) is down, up or flap; write one of those in each row",
            refuses=True,
        ),
        Check(
            "other_events",
            f"select count(*) from accepted where {_IS_OTHER}",
            "{count} row(s) have an event other than down, up or flap, and count as no flap",
        ),
    ),
    plain=PlainForm(needs=("occurred_at", "link", "event"), never_with=("metric", "job_id")),
)
