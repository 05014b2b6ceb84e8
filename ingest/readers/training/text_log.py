"""The stdout or stderr of Megatron-LM, NeMo, torchtitan or any other PyTorch job."""

import re
from collections.abc import Iterator
from dataclasses import fields
from math import isnan

import numpy as np
import pyarrow as pa

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.nccl_tests.text_output import is_nccl_tests
from fleetgauge.ingest.readers.training.events import Event
from fleetgauge.ingest.readers.training.job_ids import job_ids
from fleetgauge.ingest.readers.training.launches import Launch, split_launches
from fleetgauge.ingest.readers.training.marks import Mark
from fleetgauge.ingest.readers.training.scan import DIALECTS, UNREADABLE_STEPS, Steps, scan
from fleetgauge.ingest.readers.training.stamps import set_times
from fleetgauge.ingest.readers.training.step_spans import StepSpans
from fleetgauge.ingest.readers.training.timeline import Timeline
from fleetgauge.ingest.tables.training_events import TABLE
from fleetgauge.ingest.tables.training_setups import TABLE as SETUPS
from fleetgauge.ingest.text.content import Head

_SIGNATURES = [re.compile(dialect.signature) for dialect in DIALECTS]
_SYSLOG = re.compile(r" (?:kernel|systemd\[1\]): ")


def _detect(head: Head, options: ReadOptions) -> bool:
    if head.is_json or is_nccl_tests(head) or any(_SYSLOG.search(line) for line in head.lines):
        return False
    # MLPerf's entries time the steps of a job whose framework is told to print none.
    if ":::MLLOG" in head.text and '"reduced_train_loss"' in head.text and not _has_steps(head):
        return False
    return any(signature.search(head.text) for signature in _SIGNATURES)


def _has_steps(head: Head) -> bool:
    forms = (dialect.step_line for dialect in DIALECTS)
    return any(form and all(word in head.text for word in form.words) for form in forms)


def _read(reading: Reading) -> Iterator[Rows]:
    steps, lines = scan(reading)
    set_times(reading, steps, lines)
    marks = [mark for mark, _ in lines]
    if not len(steps.line) and not reading.options.as_of and not any(mark.at for mark in marks):
        # The file's own time may be that of a later copy, and would stretch the job by days.
        reading.warn("it has no step and no time; to count its errors, add --as-of with its end")
        marks = []
    launches = split_launches(steps, marks)
    spans = StepSpans(steps, _origin(reading, steps, marks, launches))
    events, step_rows = _walk(launches, spans)
    if not spans.index and not any(events):
        reading.warn("it shows no step, save, crash or end of a training job")
        jobs = [""] * len(launches)
    else:
        jobs = job_ids(reading, launches)
    tables = {
        "launches": _launch_table(launches, jobs),
        "step_rows": _step_table(spans, step_rows),
        "other_rows": _event_table(events),
    }
    for name, table in tables.items():
        reading.db.from_arrow(table).create(name)
    yield Rows(TABLE, _ROWS)
    if any(launch.count("sequence") or _precision(launch) for launch in launches):
        yield Rows(SETUPS, _SETUPS, is_by_product=True)


_ROWS = f"""
    with events as (
        select step_rows.* exclude (batch), 'step' as event,
            steps * coalesce(step_rows.batch, launches.batch) * sequence as tokens
        from step_rows join launches using (launch)
        union all by name
        from other_rows
    )
    select
        events.* exclude (started_at, ended_at),
        to_timestamp(started_at) as started_at, to_timestamp(ended_at) as ended_at,
        job_id, gpus, 'training-log' as recorded_by
    from events join launches using (launch)
    union all by name
    {UNREADABLE_STEPS}
"""

_SETUPS = """
    select
        job_id, min(source_line) as source_line, to_timestamp(min(started_at)) as valid_from,
        precision, batch as global_batch, sequence as sequence_length, 'training-log' as recorded_by
    from launches
    join (
        select launch, source_line, started_at from step_rows
        union all
        select launch::bigint, source_line::bigint, started_at::double from other_rows
    ) using (launch)
    group by launch, job_id, precision, batch, sequence
"""


def _precision(launch: Launch) -> str | None:
    """The lowest precision enabled, since FP8 and FP4 runs also enable BF16."""
    return next((name for name in ("fp4", "fp8", "bf16", "fp16") if name in launch.settings), None)


def _walk(launches: list[Launch], spans: StepSpans) -> tuple[list[list[Event]], list[int]]:
    """Each launch's events, and how many step rows it added to `spans`."""
    events, step_rows = [], []
    for launch in launches:
        timeline, before = Timeline(launch, spans), len(spans.index)
        timeline.walk()
        events.append(timeline.events)
        step_rows.append(len(spans.index) - before)
    return events, step_rows


def _origin(reading: Reading, steps: Steps, marks: list[Mark], launches: list[Launch]) -> float:
    """When the log begins: its first stamp, less the steps and saves up to there."""
    stamps = [(mark.line, mark.at) for mark in marks if mark.at][:1]
    stamps += [(int(steps.line[i]), steps.at[i]) for i in np.flatnonzero(steps.at > 0)[:1]]
    line, at = min(stamps, default=(reading.copy.line_count, None))
    count = int(np.searchsorted(steps.line, line, side="right"))
    if at is None:
        at = (reading.options.as_of or reading.modified_at).timestamp()
        if count and reading.options.as_of is None:
            reading.warn(
                "no line has a time, so the log is taken to end at the file's own time; if that "
                "is wrong, forget it and ingest it with --as-of"
            )
    if not count or isnan(steps.seconds[0]):
        return float(at)
    before = Steps(*(getattr(steps, column.name)[:count].copy() for column in fields(steps)))
    before.at[:] = np.nan
    spans = StepSpans(before, 0.0)
    beginnings = split_launches(before, [m for m in marks if m.line <= line and not m.at])
    for beginning, launch in zip(beginnings, launches, strict=False):
        beginning.interval = launch.interval
    _walk(beginnings, spans)
    return float(at) - spans.now


def _launch_table(launches: list[Launch], jobs: list[str]) -> pa.Table:
    counts = {
        name: pa.array([launch.count(name) for launch in launches], pa.float64())
        for name in ("gpus", "batch", "sequence")
    }
    precision = pa.array(map(_precision, launches), pa.string())
    return pa.table(
        {"launch": range(len(launches)), "job_id": jobs, "precision": precision, **counts}
    )


def _step_table(spans: StepSpans, rows_by_launch: list[int]) -> pa.Table:
    lines, index, step = spans.lines, np.array(spans.index, int), np.array(spans.step, float)
    columns = {
        "launch": np.repeat(np.arange(len(rows_by_launch)), rows_by_launch),
        "source_line": lines.line[index].astype(int),
        "step": step,
        "steps": np.array(spans.count, float),
        "started_at": np.array(spans.started_at, float),
        "ended_at": np.array(spans.ended_at, float),
        "step_s": lines.seconds[index],
        "batch": lines.batch[index],
        "tflops_per_gpu": lines.tflops[index],
        "is_time_inferred": np.isnan(lines.at[index]) | (lines.step[index] != step),
    }
    return pa.table({name: pa.array(cells, from_pandas=True) for name, cells in columns.items()})


def _event_table(by_launch: list[list[Event]]) -> pa.Table:
    events = [event for of_launch in by_launch for event in of_launch]
    columns = {field.name: [getattr(e, field.name) for e in events] for field in fields(Event)}
    launch = np.repeat(np.arange(len(by_launch)), [len(of_launch) for of_launch in by_launch])
    return pa.table({"launch": launch, **columns})


READER = Reader("training-log", _detect, _read, version=2)
