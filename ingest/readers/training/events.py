"""A row of `training_events` other than a step's, while its times are worked out."""

from dataclasses import dataclass

BLOCKING_PART_ONLY = "the log doesn't show whether it went on in the background"
"""The detail of a save whose blocking part alone was logged. The ledger matches its last word."""


@dataclass(slots=True)
class Event:
    event: str
    source_line: int
    started_at: float
    """Unix seconds."""
    ended_at: float | None = None
    step: int | None = None
    is_blocking: bool | None = None
    succeeded: bool | None = None
    checkpoint_dir: str | None = None
    timeout_s: float | None = None
    is_time_inferred: bool = False
    detail: str | None = None
