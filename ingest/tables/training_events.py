"""What a training job did: steps, saves, restores, and its starts and stops."""

from fleetgauge.ingest.schema import (
    CLUSTER,
    Check,
    Column,
    Expectation,
    Kind,
    PlainForm,
    RawTable,
    Rule,
    end_column,
    in_order,
    not_negative,
)

_PLAIN_EVENTS = ("step", "checkpoint", "restore", "replica_lost", "replica_joined")
_LOG_EVENTS = ("job_start", "training_start", "watchdog_timeout", "crash", "job_end")
_FROM_LOGS = {
    # The format of the log, and null in a plain table.
    "recorded_by": Kind.TEXT,
    "step_s": Kind.NUMBER,
    "gpus": Kind.INTEGER,
    "checkpoint_dir": Kind.TEXT,
    "timeout_s": Kind.NUMBER,
    "is_time_inferred": Kind.FLAG,
    "detail": Kind.TEXT,
}

TABLE = RawTable(
    name="training_events",
    columns=(
        CLUSTER,
        # pandas writes 101 as 101.0 in a column with gaps, and Slurm's step 101.0 is of job 101.
        Column(
            "job_id", Kind.NAME, True, option="job", tidy=r"regexp_replace({}, '^(\d+)\.0$', '\1')"
        ),
        Column("event", Kind.NAME, True, tidy="replace(replace(lower({}), ' ', '_'), '-', '_')"),
        Column("started_at", Kind.TIME, True, headers=("started_at", "start", "start_time")),
        end_column("ended_at", "end", "end_time"),
        Column("step", Kind.INTEGER),
        Column("steps", Kind.INTEGER),
        Column("replicas", Kind.INTEGER),
        Column("tokens", Kind.NUMBER),
        Column("tflops_per_gpu", Kind.NUMBER),
        Column("is_blocking", Kind.FLAG),
        Column("succeeded", Kind.FLAG),
        *(Column(name, kind, native_only=True) for name, kind in _FROM_LOGS.items()),
    ),
    event_time="started_at",
    rules=(
        Rule(
            f"event not in {_PLAIN_EVENTS + _LOG_EVENTS}",
            f"event '{{event}}' is none of {', '.join(_PLAIN_EVENTS)}",
        ),
        in_order("started_at", "ended_at"),
        Rule("steps < 1", "steps is {steps}, but a row covers at least one"),
        *map(not_negative, ("step", "replicas", "tokens", "tflops_per_gpu")),
    ),
    checks=(
        Check(
            "running_total_of_tokens",
            "select count(*) from (select 1 from accepted where tokens > 0 and event = 'step' "
            "and recorded_by is null group by cluster, job_id "
            "having count(*) > 3 and count(distinct tokens) = count(distinct step) "
            "and count(distinct coalesce(steps, 1)) = 1 "
            "and corr(tokens, step) between 0.9999 and 2)",
            "tokens grows in line with step in {count} job(s), as a running total would; it must "
            "be the tokens of the row's own steps, or throughput comes out too high",
        ),
    ),
    expectations=(Expectation("tflops_per_gpu", 0, 20_000, "is it per GPU, and in TFLOP/s?"),),
    plain=PlainForm(needs=("job_id", "event", "started_at"), hallmark="event"),
)
