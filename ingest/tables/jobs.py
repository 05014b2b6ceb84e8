"""Job records: one row per attempt, as one export saw it."""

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

OPEN_STATES = ("PENDING", "RUNNING", "SUSPENDED")
_FINAL_STATES = (
    "COMPLETED",
    "FAILED",
    "CANCELLED",
    "TIMEOUT",
    "NODE_FAIL",
    "BOOT_FAIL",
    "PREEMPTED",
    "DEADLINE",
    "OUT_OF_MEMORY",
    "REQUEUED",
    "RESIZING",
    "REVOKED",
)
STATES = OPEN_STATES + _FINAL_STATES
NEVER_STARTED_STATES = ("PENDING", "CANCELLED", "DEADLINE", "REVOKED")
_OTHER_SPELLINGS = {
    "CANCELED": "CANCELLED",
    "COMPLETE": "COMPLETED",
    "SUCCEEDED": "COMPLETED",
    "NODE_FAILURE": "NODE_FAIL",
    "NODEFAIL": "NODE_FAIL",
    "OOM": "OUT_OF_MEMORY",
    "QUEUED": "PENDING",
}
_STATE_WORD = r"regexp_replace(regexp_replace(upper({0}), ' BY .*|\+$', ''), '[ -]+', '_', 'g')"
_TIDY_STATE = (
    f"case when {{0}} in {STATES} then {{0}} else case {_STATE_WORD} "
    + " ".join(f"when '{other}' then '{state}'" for other, state in _OTHER_SPELLINGS.items())
    + f" else {_STATE_WORD} end end"
)
_FROM_SLURM = {
    # `sacct` or `jobcomp`, and null in a plain table.
    "recorded_by": Kind.TEXT,
    "job_id_raw": Kind.TEXT,
    "partition_name": Kind.TEXT,
    "qos": Kind.TEXT,
    "gpu_type": Kind.TEXT,
    "exit_code": Kind.INTEGER,
    "exit_signal": Kind.INTEGER,
    "cancelled_by": Kind.TEXT,
    "failed_node": Kind.NAME,
    "restarts": Kind.INTEGER,
    "elapsed_s": Kind.INTEGER,
    "suspended_s": Kind.INTEGER,
    "time_limit_s": Kind.INTEGER,
    "node_count": Kind.INTEGER,
    "array_tasks": Kind.INTEGER,
    "failed_steps": Kind.INTEGER,
    "step_signal": Kind.INTEGER,
    "step_failed_at": Kind.TIME,
}

TABLE = RawTable(
    name="jobs",
    columns=(
        CLUSTER,
        Column("job_id", Kind.NAME, required=True, option="job"),
        Column("submitted_at", Kind.TIME, headers=("submitted_at", "submit", "submit_time")),
        Column("started_at", Kind.TIME, headers=("started_at", "start", "start_time")),
        end_column("ended_at", "end", "end_time"),
        Column("state", Kind.NAME, True, headers=("state", "status"), tidy=_TIDY_STATE),
        Column("gpus", Kind.INTEGER, headers=("gpus", "gpu_count", "num_gpus")),
        Column("standby_gpus", Kind.INTEGER, headers=("standby_gpus", "spare_gpus")),
        Column("nodes", Kind.HOSTS, headers=("nodes", "node_list", "node", "hosts")),
        Column("run_id", Kind.NAME),
        Column("job_name", Kind.TEXT, headers=("name", "job_name")),
        Column("user_name", Kind.NAME, headers=("user", "user_name")),
        Column("account", Kind.NAME),
        Column("workload", Kind.NAME),
        *(Column(name, kind, native_only=True) for name, kind in _FROM_SLURM.items()),
    ),
    event_time="started_at",
    rules=(
        # Slurm's accounting may not know a job's GPUs, but a plain table must.
        Rule("gpus is null and recorded_by is null", "gpus is empty or unknown"),
        not_negative("gpus"),
        not_negative("standby_gpus"),
        Rule("standby_gpus > gpus", "standby_gpus is {standby_gpus}, but gpus must include them"),
        in_order("started_at", "ended_at"),
        Rule(
            f"state not in {STATES}",
            "state '{state}' is none of Slurm's, such as COMPLETED, FAILED or NODE_FAIL",
        ),
        Rule(
            f"started_at is null and state not in {NEVER_STARTED_STATES}",
            "started_at is empty, but the state is {state}",
        ),
        Rule(
            f"started_at is not null and ended_at is null and state not in {OPEN_STATES}",
            "ended_at is empty, but the state is {state}",
        ),
    ),
    checks=(
        Check(
            "steps_as_jobs",
            "select count(*) from accepted where recorded_by is null and "
            r"regexp_extract(job_id, '^([0-9_+]+)\.(batch|extern|interactive|\d+)$', 1) "
            "in (select job_id from accepted where recorded_by is null)",
            "{count} row(s) are steps of its other jobs, such as 101.batch, whose GPUs would "
            "count twice; remove them, or ingest sacct's own output",
            refuses=True,
        ),
        Check(
            "counts_as_nodes",
            "select count(*) from accepted where regexp_full_match(nodes, '[0-9]+')",
            "nodes is a bare number in {count} row(s), and is read as a host's name; it should "
            "be a host list such as gpu[01-08]",
        ),
        Check(
            "no_gpus_in_accounting",
            "select if(max(gpus) = 0, count(gpus), 0) from accepted "
            "where recorded_by is not null and started_at is not null",
            "none of its {count} started job(s) lists a GPU; if they had some, Slurm's "
            "AccountingStorageTRES lacks gres/gpu, and their GPUs are unknown",
        ),
    ),
    expectations=(Expectation("gpus", 0, 1_000_000, "is it a count of GPUs?"),),
    plain=PlainForm(needs=("job_id", "started_at", "state", "gpus")),
)
