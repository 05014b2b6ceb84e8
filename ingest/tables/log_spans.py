"""Which nodes a log watched, and from when to when, whether or not it saw a fault."""

from fleetgauge.ingest.schema import CLUSTER, Column, Kind, RawTable, node_column

TABLE = RawTable(
    name="log_spans",
    columns=(
        CLUSTER,
        node_column(required=True),
        # Only `kernel` logs would have shown an Xid.
        Column("log", Kind.NAME, required=True),
        Column("watched_from", Kind.TIME),
        Column("watched_to", Kind.TIME),
        Column("first_line_at", Kind.TIME),
        Column("last_line_at", Kind.TIME),
        Column("lines", Kind.INTEGER),
        Column("dropped_lines", Kind.INTEGER),
    ),
    # Freshness goes by the span's end, so that a quiet log counts as fresh.
    event_time="watched_to",
)
