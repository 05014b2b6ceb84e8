"""The parts of `status --json`."""

from dataclasses import asdict, fields

from fleetgauge.analytics import Downtime, EffectiveThroughput, Goodput, Group, Reliability, Status


def status_document(
    found: Status, goodput: Goodput | None, throughput: EffectiveThroughput | None
) -> dict[str, object]:
    """With two bases the figures are under `by_basis` only, since they can't be summed."""
    by_basis = [asdict(figures) for figures in found.by_basis]
    headline = dict.fromkeys(field.name for field in fields(Reliability))
    headline |= {"by_class": {}, "by_owner": {}}
    if len(by_basis) == 1:
        headline = by_basis[0]
    elif by_basis:
        headline |= {"basis": "mixed", "simulated": any(f.simulated for f in found.by_basis)}
    if len(by_basis) != 1:
        headline["verdict"] = found.verdict
    no_downtime = dict.fromkeys(field.name for field in fields(Downtime))
    downtime = asdict(found.downtime) if found.downtime else no_downtime
    headline |= {
        "goodput": goodput and goodput.goodput,
        "goodput_low": goodput and goodput.goodput_low,
        "goodput_high": goodput and goodput.goodput_high,
        "goodput_method": goodput and goodput.method,
    }
    names = ("tokens_per_gpu_s", "tflops_per_gpu", "mfu", "coverage")
    effective = {f"effective_{name}": throughput and getattr(throughput, name) for name in names}
    return headline | downtime | effective | {"by_basis": by_basis}


def group_document(group: Group | Goodput) -> dict[str, object]:
    document = asdict(group)
    return {"group": document.pop("name")} | document
