"""What nccl-tests measured: one row per run and message size, or one for a run with no result."""

from fleetgauge.ingest.schema import CLUSTER, Column, Kind, RawTable, not_negative

TABLE = RawTable(
    name="collective_results",
    columns=(
        CLUSTER,
        # The same in every file that holds this run, whole or cut short.
        Column("run_key", Kind.TEXT, required=True),
        Column("nodes", Kind.HOSTS),
        Column("test", Kind.NAME, required=True),
        Column("started_at", Kind.TIME, required=True),
        Column("hosts", Kind.INTEGER),
        Column("ranks", Kind.INTEGER),
        Column("rank_groups", Kind.INTEGER),
        Column("device", Kind.NAME),
        Column("nccl_version", Kind.NAME),
        Column("status", Kind.NAME, required=True),
        Column("failure_kind", Kind.NAME),
        Column("message", Kind.TEXT),
        Column("average_busbw_gb_s", Kind.NUMBER),
        Column("size_bytes", Kind.INTEGER),
        Column("data_type", Kind.NAME),
        Column("redop", Kind.NAME),
        Column("time_us", Kind.NUMBER),
        Column("algbw_gb_s", Kind.NUMBER),
        Column("busbw_gb_s", Kind.NUMBER),
        Column("in_place_time_us", Kind.NUMBER),
        Column("in_place_busbw_gb_s", Kind.NUMBER),
        Column("wrong", Kind.NUMBER),
    ),
    event_time="started_at",
    rules=(not_negative("time_us"), not_negative("busbw_gb_s")),
)
