"""What is installed: one row per node and spell of service."""

from fleetgauge.ingest.schema import (
    CLUSTER,
    ONE_NODE,
    Check,
    Column,
    Expectation,
    Kind,
    PlainForm,
    RawTable,
    Rule,
    end_column,
    in_order,
    node_column,
    not_negative,
)

TABLE = RawTable(
    name="inventory",
    columns=(
        CLUSTER,
        node_column(required=True),
        Column("gpus", Kind.INTEGER, required=True, headers=("gpus", "gpu_count", "num_gpus")),
        Column("platform", Kind.NAME),
        Column("domain", Kind.NAME),
        Column("rack", Kind.NAME),
        Column("pod", Kind.NAME),
        Column("building", Kind.NAME),
        Column("manufacturer", Kind.NAME),
        Column("in_service_from", Kind.TIME),
        end_column("in_service_to"),
        Column("attributes", Kind.ATTRIBUTES),
    ),
    rules=(
        not_negative("gpus"),
        # The largest NVLink domain. A typo here would swell the GPU-hours of every day.
        Rule(
            "gpus > 576", "gpus is {gpus}, but no node or rack has over 576; give one node's count"
        ),
        in_order("in_service_from", "in_service_to"),
        Rule(
            r"regexp_full_match(lower(node), '((grand |sub-?)?totals?|sum)\b[^-_.]*')",
            "'{node}' is a row of totals, not a node",
        ),
        *ONE_NODE,
    ),
    checks=(
        Check(
            "conflicting_nodes",
            "select count(*) from (select 1 from accepted "
            "group by cluster, lower(node), in_service_from having count(distinct gpus) > 1)",
            "{count} node(s) are listed twice from the same date with different gpus; "
            "keep one row each, or give each its in_service_from",
            refuses=True,
        ),
        Check(
            "repeated_nodes",
            "select count(*) from (select 1 from accepted "
            "group by cluster, lower(node), in_service_from having count(*) > 1)",
            "{count} node(s) are listed more than once; each counts once, so gpus must be "
            "the node's total",
        ),
    ),
    expectations=(Expectation("gpus", 0, 72, "is it the count for one node?"),),
    plain=PlainForm(needs=("node", "gpus")),
)
