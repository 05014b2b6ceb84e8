"""What a job trained, and with what: the facts that make two runs alike."""

from fleetgauge.ingest.schema import CLUSTER, Column, Kind, PlainForm, RawTable, Rule
from fleetgauge.ingest.tables.training_events import TABLE as EVENTS
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.workspace.peaks import PRECISIONS

_SPELLINGS = " ".join(f"when {literal(a)} then {literal(b)}" for a, b in PRECISIONS.items())
_SIZES = ("parameters", "flops_per_token", "global_batch", "sequence_length")
_FROM_LOGS = {
    # The format of the log, and null in a plain table.
    "recorded_by": Kind.TEXT,
    "nodes": Kind.INTEGER,
    "timed_s": Kind.NUMBER,
    "status": Kind.TEXT,
    # What the reader had to infer, for the outputs to repeat.
    "gpus_assumption": Kind.TEXT,
    "platform_assumption": Kind.TEXT,
}

TABLE = RawTable(
    name="training_setups",
    columns=(
        CLUSTER,
        EVENTS.column("job_id"),
        Column("valid_from", Kind.TIME),
        Column("model", Kind.NAME),
        Column("software", Kind.NAME, headers=("software", "software_version", "image")),
        Column(
            "precision",
            Kind.NAME,
            tidy=f"case lower({{0}}) {_SPELLINGS} else lower({{0}}) end",
        ),
        Column("platform", Kind.NAME),
        Column("parameters", Kind.NUMBER),
        Column("flops_per_token", Kind.NUMBER),
        Column("global_batch", Kind.INTEGER, headers=("global_batch", "global_batch_size")),
        Column("sequence_length", Kind.INTEGER, headers=("sequence_length", "seq_length")),
        *(Column(name, kind, native_only=True) for name, kind in _FROM_LOGS.items()),
    ),
    rules=(
        *(Rule(f"{name} <= 0", f"{name} is {{{name}}}, but must be over 0") for name in _SIZES),
        *(
            Rule(f"{name} < 1e5", f"{name} is {{{name}}}; write it in full, as in 70e9")
            for name in ("parameters", "flops_per_token")
        ),
    ),
    plain=PlainForm(
        needs=("job_id", ("software", "model", "precision", "platform", *_SIZES)),
        never_with=("event", "state", "started_at", "start", "start_time", "occurred_at", "cause"),
    ),
)
