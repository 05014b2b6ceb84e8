"""One pass over a text log: its step lines as columns, and the few others that matter."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fleetgauge.ingest import limits
from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.training import launchers, megatron, nemo, torchtitan
from fleetgauge.ingest.readers.training.marks import (
    STAMP,
    TORCH_STAMP,
    Mark,
    Phrase,
    Says,
    StepLine,
)
from fleetgauge.warehouse.sql_text import literal

DIALECTS = (megatron.DIALECT, torchtitan.DIALECT, nemo.DIALECT, launchers.DIALECT)
_STEP_LINES = [dialect.step_line for dialect in DIALECTS if dialect.step_line]
_PHRASES = [phrase for dialect in DIALECTS for phrase in dialect.phrases]
_PATTERNS = [re.compile(phrase.word + phrase.pattern, re.ASCII) for phrase in _PHRASES]
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LINE_CHARACTERS = 1_000
_DETAIL_CHARACTERS = 300
_LONGEST_STEP_S = 86_400
_RANKS_AGREE_S = 5

UNREADABLE_STEPS = """
    select source_line, line as source_text,
        'the step line is cut short, or gives no step, or no time' as source_problem
    from wanted where not is_readable
"""


@dataclass(frozen=True)
class Steps:
    """The step lines, in the file's order. What a line doesn't give is NaN."""

    line: NDArray[np.float64]
    step: NDArray[np.float64]
    at: NDArray[np.float64]
    seconds: NDArray[np.float64]
    batch: NDArray[np.float64]
    tflops: NDArray[np.float64]


def scan(reading: Reading) -> tuple[Steps, list[tuple[Mark, str]]]:
    """The steps, stamped by the wall clock, and the marks, not yet timed, with their lines."""
    reading.db.execute(f"create table wanted as {_wanted(reading)}")
    return _steps(reading), _marks(reading)


def _wanted(reading: Reading) -> str:
    kinds = " ".join(
        f"when {' and '.join(f'contains(line, {literal(word)})' for word in form.words)} "
        f"then case when not contains(line, 'validate step') then {kind} end"
        for kind, form in enumerate(_STEP_LINES)
    )
    fields = " ".join(f"when {kind} then {_fields(form)}" for kind, form in enumerate(_STEP_LINES))
    # The job may be writing the last line just now.
    whole_lines = reading.copy.line_count - reading.copy.ends_mid_line
    return f"""
        with kinds as (
            select source_line, line, case {kinds} end as kind from ({reading.lines_query()})
        ),
        parsed as (
            select source_line, line, kind, case kind {fields} end as fields
            from kinds
            where if(kind is null, regexp_matches(line, {_any_of(_PHRASES)}), true)
        )
        select
            source_line, fields,
            case when kind is not null then fields.step < 1e15 and fields.is_timed is true
                and fields.step is not null end as is_readable,
            case when is_readable is not true then left(line, {_LINE_CHARACTERS}) end as line
        from parsed where source_line <= {whole_lines} or is_readable is not false
    """


def _any_of(phrases: list[Phrase]) -> str:
    return literal(re.sub(r"\?P<\w+>", "?:", "|".join(phrase.word for phrase in phrases)))


def _fields(form: StepLine) -> str:
    def text(pattern: str | None) -> str:
        return f"regexp_extract(line, {literal(pattern)}, 1)" if pattern else "''"

    def number(pattern: str | None) -> str:
        return f"try_cast(replace({text(pattern)}, ',', '') as double)"

    stamp = f"epoch(try_cast(replace({text(f'({STAMP})')}, ',', '.') as timestamp))"
    seconds = f"{number(form.seconds)} * {form.unit_s}"
    return f"""{{
        step: {number(form.step)} + {1 - form.first_step}, "at": {stamp}, seconds: {seconds},
        batch: {number(form.batch)}, tflops: {number(form.tflops)},
        is_timed: coalesce({seconds} between 0 and {_LONGEST_STEP_S}, {stamp} is not null)
    }}"""


def _steps(reading: Reading) -> Steps:
    names = ("step", "at", "seconds", "batch", "tflops")
    fields = ", ".join(f"""coalesce(fields."{name}", 'nan') as "{name}" """ for name in names)
    columns = reading.db.execute(
        f"select source_line::double as line, {fields} from wanted where is_readable order by 1"
    ).fetchnumpy()
    step, at = np.asarray(columns["step"]), np.asarray(columns["at"])
    is_new = np.ones(len(step), bool)
    is_new[1:] = ~((np.diff(step) == 0) & (np.abs(np.diff(at)) < _RANKS_AGREE_S))
    return Steps(**{name: np.asarray(column)[is_new] for name, column in columns.items()})


def _marks(reading: Reading) -> list[tuple[Mark, str]]:
    """The marks, with their lines. Of the warnings in one minute, only the first is kept."""
    others = _any_of([phrase for phrase in _PHRASES if phrase.says is not Says.CLOCK])
    lines = reading.db.execute(f"""
        select source_line, line
        from (
            select *, case when not regexp_matches(line, {others})
                then nullif(regexp_extract(line, {literal(TORCH_STAMP)}, 3), '') end as minute
            from wanted where is_readable is null
        )
        qualify (minute = lag(minute) over (order by source_line)) is not true
        order by source_line limit {limits.TRAINING_LOG_MARKS + 1}
    """).fetchall()
    if len(lines) > limits.TRAINING_LOG_MARKS:
        raise reading.refuse(
            f"it has over {limits.TRAINING_LOG_MARKS:,} lines of saves, errors and the like, "
            "which is the limit; split the file",
            lines[-1][0],
        )
    plain = ((number, _COLOUR.sub("", text).rstrip()) for number, text in lines)
    return [(mark, text) for number, text in plain if (mark := _mark(number, text))]


def _mark(number: int, text: str) -> Mark | None:
    for phrase, pattern in zip(_PHRASES, _PATTERNS, strict=True):
        if match := pattern.search(text):
            found = match.groupdict()
            mark = Mark(phrase.says, number, folder=found.get("folder"), job_id=found.get("job_id"))
            mark.step = int(step) if (step := found.get("step")) else None
            mark.seconds = float(seconds) if (seconds := found.get("seconds")) else None
            mark.detail = (found.get("detail") or "")[:_DETAIL_CHARACTERS] or None
            if phrase.refine:
                phrase.refine(mark, match)
            return mark
    return None
