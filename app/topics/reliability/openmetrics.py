"""The headline figures as OpenMetrics, which Prometheus' older text format also accepts.

Every metric is a gauge, since late data can lower any of them. An unknown figure has no sample.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any, get_args

from fleetgauge.analytics import EffectiveThroughput, Goodput, Group, Status
from fleetgauge.analytics.rates.reliability import Verdict

if TYPE_CHECKING:
    from prometheus_client import Metric

Labels = Mapping[str, str | None]

# A field of the analysis → its metric and help. "gpuhours" is one word because the unit is the
# GPU-hour, and promtool would take "_hours" for a duration that belongs in seconds.
_RATES = {
    "gpu_hours": ("exposure_gpuhours", "GPU-hours in the period."),
    "interruptions": ("interruptions", "Interruptions in the period."),
    "mtbi_gpu_hours": ("mtbi_gpuhours", "GPU-hours per interruption."),
    "mtbi_low": ("mtbi_low_gpuhours", "Lower 95% limit of MTBI."),
    "mtbi_high": ("mtbi_high_gpuhours", "Upper 95% limit of MTBI."),
    "per_8k_per_day": ("per_8k_per_day", "Interruptions per 8,192 GPUs per day."),
    "per_8k_low": ("per_8k_per_day_low", "Lower 95% limit of the rate."),
    "per_8k_high": ("per_8k_per_day_high", "Upper 95% limit of the rate."),
    "availability": ("availability_ratio", "Share of installed GPU-hours in service."),
}
_OF_A_BASIS = {
    "incidents": ("incidents", "Incidents in the period."),
    "gpu_hours_per_incident": ("incident_interval_gpuhours", "GPU-hours per incident."),
    "watched_share": ("watched_ratio", "The share of GPU-hours with fault records."),
    "unexplained_failures": ("unexplained_failures", "Failed attempts with no evidence."),
    "target_mtbi_gpu_hours": ("target_mtbi_gpuhours", "The target MTBI."),
    "target_per_8k_per_day": ("target_per_8k_per_day", "The target rate."),
    "target_availability": ("target_availability_ratio", "The target availability."),
    "observed_from": ("period_start_timestamp_seconds", "The start of the observed period."),
    "observed_to": ("period_end_timestamp_seconds", "The end of the observed period."),
}
_DOWNTIME = {
    "faults": ("faults", "Faults that began in the period."),
    "outages": ("outages", "Node outages that began in the period."),
    "nodes_down_share": ("nodes_down_ratio", "The mean share of nodes down."),
    "nodes_down_max": ("nodes_down_max", "The most nodes down at once."),
}
_EFFECTIVE = {
    "tflops_per_gpu": (
        "effective_tflops_per_gpu",
        "TFLOP/s per GPU that advanced training.",
    ),
    "tokens_per_gpu_s": (
        "effective_tokens_per_gpu_second",
        "Tokens per GPU-second that advanced training.",
    ),
    "mfu": ("effective_mfu_ratio", "Share of peak FLOP/s that advanced training."),
}


class Gauges:
    """Samples in any order, written out with each metric's together."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._metrics: dict[str, Metric] = {}

    def add(
        self, name: str, meaning: str, value: float | date | None, labels: Labels | None = None
    ) -> None:
        # Imported here, as every command loads this module and few need the library.
        from prometheus_client import Metric

        if isinstance(value, date):
            value = datetime.combine(value, time(), UTC).timestamp()
        if value is None or not math.isfinite(value):
            return
        name = f"fleetgauge_{name}"
        known = {k: v for k, v in {**self._labels, **(labels or {})}.items() if v is not None}
        metric = self._metrics.setdefault(name, Metric(name, meaning, "gauge"))
        metric.add_sample(name, known, value)

    def collect(self) -> list["Metric"]:
        """What prometheus_client asks of a registry."""
        return list(self._metrics.values())

    def text(self) -> str:
        from prometheus_client.openmetrics.exposition import generate_latest

        exposition: bytes = generate_latest(self)  # type: ignore[no-untyped-call]
        return exposition.decode()


def add_status(gauges: Gauges, status: Status, goodput: Goodput | None) -> None:
    for figures in status.by_basis:
        basis = {"basis": figures.basis}
        _add_fields(gauges, _RATES | _OF_A_BASIS, figures, basis)
        for verdict in get_args(Verdict):
            meaning = "1 for the verdict on the target MTBI, and 0 for the others."
            gauges.add("verdict", meaning, verdict == figures.verdict, basis | {"verdict": verdict})
        for label, counts in (("class", figures.by_class), ("owner", figures.by_owner)):
            for name, count in counts.items():
                meaning = f"Interruptions in the period, by {label}."
                gauges.add(f"{label}_interruptions", meaning, count, basis | {label: name})
    if status.downtime:
        _add_fields(gauges, _DOWNTIME, status.downtime, {})
    if goodput:
        meaning = "Share of GPU time that advanced training."
        gauges.add("goodput_ratio", meaning, goodput.goodput, {"method": goodput.method})
        gauges.add("goodput_low_ratio", "The least that goodput may be.", goodput.goodput_low)
        gauges.add("goodput_high_ratio", "The most that goodput may be.", goodput.goodput_high)
    notes = Counter(note.note for note in status.notes)
    for note, count in notes.items():
        gauges.add("data_notes", "Reasons to doubt the figures.", count, {"note": note})


def add_effective_throughput(gauges: Gauges, found: EffectiveThroughput | None) -> None:
    if found:
        _add_fields(gauges, _EFFECTIVE, found, {})


def add_groups(gauges: Gauges, dimension: str, groups: list[Group]) -> None:
    """Under names of their own, so that summing a metric never counts an interruption twice."""
    metrics = {field: (f"group_{name}", meaning) for field, (name, meaning) in _RATES.items()}
    for group in groups:
        labels = {"by": dimension, "component": group.component, "group": group.name}
        _add_fields(gauges, metrics, group, {"basis": group.basis} | labels)


def add_freshness(
    gauges: Gauges, records_end: Mapping[str, date], *, is_current: bool, is_simulated: bool
) -> None:
    for cluster, day in records_end.items():
        meaning = "The end of the last UTC day with a record."
        gauges.add("records_end_timestamp_seconds", meaning, day, {"cluster": cluster})
    gauges.add("build_current", "1 unless the build lags behind the workspace.", is_current)
    gauges.add(
        "simulated", "1 if the data is simulated, and describes no real fleet.", is_simulated
    )


def _add_fields(
    gauges: Gauges, metrics: Mapping[str, tuple[str, str]], figures: Any, labels: Labels
) -> None:
    values = asdict(figures)
    for field, (name, meaning) in metrics.items():
        gauges.add(name, meaning, values[field], labels)
