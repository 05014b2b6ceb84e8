"""Samples of the latency or bandwidth of a link, or of one of its channels."""

from fleetgauge.ingest.schema import (
    CLUSTER,
    ONE_NODE,
    Column,
    Kind,
    PlainForm,
    RawTable,
    Rule,
    node_column,
    not_negative,
)

# Case tells bits from bytes, so `gb/s` is none of them. mart_link_probes converts each.
UNITS = ("ns", "us", "ms", "s", "cycles", "MB/s", "GB/s", "GiB/s", "TB/s", "Mb/s", "Gb/s", "Tb/s")
_RESPELT = (
    "regexp_replace(regexp_replace(translate({}, '\u00b5\u03bc', 'uu'), "
    r"'^([MGT][Bb])ps$', '\1/s'), '^([num]?)sec$', '\1s')"
)

TABLE = RawTable(
    name="link_probes",
    columns=(
        CLUSTER,
        node_column(required=True),
        Column("probed_at", Kind.TIME, required=True),
        Column("link", Kind.NAME, required=True),
        Column("value", Kind.NUMBER, required=True),
        Column("unit", Kind.NAME, required=True, tidy=_RESPELT),
        Column("gpu", Kind.NAME),
        Column("channel", Kind.NAME, headers=("channel", "lane")),
        Column("kind", Kind.NAME, headers=("kind", "link_kind"), tidy="lower({})"),
        Column("probe", Kind.NAME),
        Column("size_bytes", Kind.INTEGER),
    ),
    event_time="probed_at",
    rules=(
        *ONE_NODE,
        not_negative("value"),
        Rule(f"unit not in {UNITS}", f"the unit '{{unit}}' is none of {', '.join(UNITS)}"),
        Rule(
            "value = 0 and not contains(unit, '/')",
            "a latency of 0 is no measurement; leave out probes that got no answer",
        ),
    ),
    plain=PlainForm(needs=("probed_at", "node", "link", "value", "unit"), hallmark="probed_at"),
)
