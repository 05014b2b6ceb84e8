"""Which version of a component a node runs: as a site lists its installs, or as a tool saw it."""

from fleetgauge.ingest.schema import (
    CLUSTER,
    ONE_NODE,
    Check,
    Column,
    Kind,
    PlainForm,
    RawTable,
    Rule,
    in_order,
    node_column,
)

# What Excel makes of 1.10 or 1-10, in a workbook and when it saves one as CSV.
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = rf"\d{{4}}-\d\d-\d\d 00:00:00|\d\d?[-.] ?{_MONTH}|{_MONTH}[- ]\d\d"

TABLE = RawTable(
    name="firmware",
    columns=(
        CLUSTER,
        node_column(required=True),
        Column("component", Kind.NAME, required=True, tidy="lower({})"),
        Column("version", Kind.NAME, required=True),
        Column("installed_at", Kind.TIME, required=True),
        Column("started_at", Kind.TIME),
        # Seen running at installed_at, so installed no later.
        Column("is_observed", Kind.FLAG, native_only=True),
        # Seen on only some of the node's GPUs.
        Column("is_partial", Kind.FLAG, native_only=True),
    ),
    event_time="installed_at",
    rules=(
        in_order("started_at", "installed_at"),
        *ONE_NODE,
        Rule(
            f"regexp_full_match(version, '{_DATE}')",
            "version '{version}' was made a date by a spreadsheet; format the column as text",
        ),
    ),
    checks=(
        Check(
            "simultaneous_versions",
            "select count(*) from (select 1 from accepted where is_observed is null group by "
            "cluster, lower(node), component, installed_at having count(distinct version) > 1)",
            "{count} time(s) a node has two versions of a component with one installed_at, and "
            "the later row counts; give each install its time of day",
        ),
    ),
    plain=PlainForm(needs=("node", "component", "version", "installed_at")),
)
