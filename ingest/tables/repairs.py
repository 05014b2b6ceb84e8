"""Work done on nodes: one row per part repaired or swapped."""

from fleetgauge.ingest.schema import (
    CLUSTER,
    ONE_NODE,
    Column,
    Kind,
    PlainForm,
    RawTable,
    end_column,
    identifier_or_null,
    in_order,
    node_column,
    not_rounded,
)

TABLE = RawTable(
    name="repairs",
    columns=(
        CLUSTER,
        node_column(required=True),
        Column("part", Kind.NAME, required=True),
        Column("repaired_at", Kind.TIME, required=True),
        Column("serial_out", Kind.NAME, tidy=identifier_or_null("{0}")),
        Column("serial_in", Kind.NAME, tidy=identifier_or_null("{0}")),
        Column("reason", Kind.TEXT),
        end_column("validated_at"),
        end_column("released_at"),
        Column("supplier", Kind.NAME),
        Column("rma", Kind.NAME),
        Column("outcome", Kind.NAME),
    ),
    event_time="repaired_at",
    # A release before validation is not rejected, since sites want to find those.
    rules=(
        *ONE_NODE,
        not_rounded("serial_out"),
        not_rounded("serial_in"),
        in_order("repaired_at", "validated_at"),
        in_order("repaired_at", "released_at"),
    ),
    plain=PlainForm(needs=("node", "part", "repaired_at"), hallmark="repaired_at"),
)
