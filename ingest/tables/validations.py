"""Runs of any check, such as a burn-in or a pre-job test, on one node or several."""

from fleetgauge.ingest.schema import CLUSTER, Check, Column, Kind, PlainForm, RawTable, Rule

_STATUSES = {
    "pass": ("true", "t", "yes", "y", "1", "1.0", "pass", "passed", "ok", "success"),
    "fail": ("false", "f", "no", "n", "0", "0.0", "fail", "failed", "failure"),
    "warn": ("warn", "warning"),
    "skip": ("skip", "skipped", "not run"),
    "error": ("error", "aborted", "cancelled"),
}
_STATUS = " ".join(f"when lower({{0}}) in {words} then '{s}'" for s, words in _STATUSES.items())
_LEVEL = "regexp_replace(lower({}), '^multi[- _]?', 'multi_')"

TABLE = RawTable(
    name="validations",
    columns=(
        CLUSTER,
        Column(
            "nodes",
            Kind.HOSTS,
            required=True,
            headers=("node", "nodes", "node_list", "node_name", "hostname", "host", "hosts"),
        ),
        Column("test", Kind.NAME, required=True, headers=("test", "test_name")),
        Column("started_at", Kind.TIME, True, headers=("started_at", "start", "start_time")),
        Column("status", Kind.NAME, True, ("passed",), tidy=f"case {_STATUS} else {{0}} end"),
        Column("level", Kind.NAME, tidy=_LEVEL),
        Column("value", Kind.NUMBER),
        Column("unit", Kind.NAME),
        Column("better", Kind.NAME, tidy="lower({})"),
        Column("gpu", Kind.NAME),
        Column("message", Kind.TEXT),
    ),
    event_time="started_at",
    rules=(
        Rule(
            f"status not in {tuple(_STATUSES)}",
            "passed '{status}' is none of true, false, pass, fail, warn, skip and error",
        ),
        Rule("better not in ('higher', 'lower')", "better '{better}' is neither higher nor lower"),
    ),
    checks=(
        Check(
            "unknown_level",
            "select count(*) from accepted "
            "where level not in ('node', 'pair', 'rack', 'multi_rack', 'multi_node')",
            "level is none of node, pair, rack and multi_rack in {count} row(s), so there it is "
            "worked out from the nodes",
        ),
    ),
    plain=PlainForm(needs=("nodes", "test", "started_at", "status"), hallmark="test"),
)
