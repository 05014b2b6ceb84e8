"""What a forecast rests on, and where each figure came from."""

from dataclasses import dataclass
from typing import Literal

from fleetgauge.warehouse import UsageError

_MONTH_S = 30 * 86_400
# Each field's option, and the least and most that it takes.
OPTIONS = {
    "gpus": ("--gpus", 1, 10_000_000),
    "incident_gpu_hours": ("--mtbi", 1, 10**12),
    "shared_per_day": ("--shared-per-day", 0, 10_000),
    "interval_minutes": ("--interval-minutes", 0.1, _MONTH_S // 60),
    "save_s": ("--save-seconds", 0, _MONTH_S),
    "background_s": ("--background-seconds", 0, _MONTH_S),
    "detect_s": ("--detect-seconds", 0, _MONTH_S),
    "wait_s": ("--wait-seconds", 0, _MONTH_S),
    "restart_s": ("--restart-seconds", 0, _MONTH_S),
    "async_save_s": ("--async-save-seconds", 0, _MONTH_S),
    "fast_detect_s": ("--fast-detect-seconds", 0, _MONTH_S),
    "replicas": ("--replicas", 2, 1_000_000),
    "replica_pause_s": ("--replica-pause-seconds", 0, _MONTH_S),
}


@dataclass(frozen=True)
class Assumptions:
    """What the person says. Each None is measured, or else takes its default."""

    gpus: int
    incident_gpu_hours: float | None = None
    interval_minutes: float | None = None
    save_s: float | None = None
    background_s: float | None = None
    detect_s: float | None = None
    wait_s: float | None = None
    restart_s: float | None = None
    async_save_s: float | None = None
    fast_detect_s: float | None = None
    replicas: int | None = None
    replica_pause_s: float | None = None
    shared_per_day: float | None = None
    """Incidents that don't grow with the job, such as a file system's."""

    def __post_init__(self) -> None:
        for name, (option, least, most) in OPTIONS.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise UsageError(f"{option} is {value}; give a number from {least} to {most:,}.")
        if self.replicas and self.replicas > self.gpus:
            raise UsageError(f"--replicas is {self.replicas}; give no more than --gpus.")


@dataclass(frozen=True)
class Input:
    value: float
    source: Literal["measured", "bound", "option", "default"]
    """`bound`: no incident was seen, so the value is the least that the data allows."""
    count: int | None = None
    """How many events it was measured on."""
    low: float | None = None
    """With `high`, the 95% limits of a measured value, where there are enough events."""
    high: float | None = None
