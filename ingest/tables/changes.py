"""What an operator changed and where, such as memory scrubbing or a longer burn-in."""

from fleetgauge.ingest.schema import CLUSTER, Check, Column, Kind, PlainForm, RawTable

TABLE = RawTable(
    name="changes",
    columns=(
        CLUSTER,
        Column("name", Kind.NAME, required=True, headers=("name", "change", "change_name")),
        Column("started_at", Kind.TIME, True, headers=("started_at", "start", "start_time")),
        Column("nodes", Kind.HOSTS, headers=("nodes", "node_list", "hosts", "node")),
    ),
    event_time="started_at",
    checks=(
        Check(
            "counts_as_nodes",
            "select count(*) from accepted where regexp_full_match(nodes, '[0-9]+')",
            "nodes is a bare number in {count} row(s), and is read as a host's name; it should "
            "be a host list such as gpu[01-08]",
        ),
    ),
    # Many tables have a name and a start, so a column typical of any other rules this one out.
    plain=PlainForm(
        needs=("name", "started_at"),
        never_with=(
            *("job_id", "state", "gpus", "ended_at", "end", "end_time", "failure_class", "class"),
            *("event", "passed", "failed", "installed_at", "node", "hostname", "host"),
        ),
    ),
)
