"""Effective throughput in words, wherever it stands beside MTBI and availability."""

from fleetgauge.analytics.training.effective import EffectiveThroughput
from fleetgauge.app.wording import UNKNOWN, counted, percent, whole

NEEDS = "training logs that give tokens or TFLOP/s, or a training_setups table"
MEANING = "The work in kept steps, over all of a run's time: start-up, saves and restarts included."


def headline(found: EffectiveThroughput) -> tuple[str, str]:
    """A figure and its unit. TFLOPS comes first, since tokens depend on the mix of models."""
    if found.tflops_per_gpu is not None:
        return whole(found.tflops_per_gpu), "TFLOP/s per GPU"
    return whole(found.tokens_per_gpu_s), "tokens/s per GPU"


def basis(found: EffectiveThroughput) -> str:
    share = "under 1%" if found.coverage < 0.01 else percent(found.coverage, 0)
    estimated = "; FLOPs estimated from parameters" if found.are_tflops_estimated else ""
    return f"from {counted(found.runs, 'run')}, {share} of the ledger's GPU-hours{estimated}"


def summary(found: EffectiveThroughput | None) -> str:
    if found is None:
        return f"{UNKNOWN}: it needs {NEEDS}"
    parts = [" ".join(headline(found))]

    def add(text: str, gpu_hours: float) -> None:
        is_same = abs(gpu_hours / found.tflops_gpu_hours - 1) < 0.005
        parts.append(text if is_same else f"{text} over {whole(gpu_hours)} GPU-hours")

    if found.tflops_per_gpu is not None and found.tokens_per_gpu_s is not None:
        add(f"{whole(found.tokens_per_gpu_s)} tokens/s per GPU", found.tokens_gpu_hours)
    if found.mfu is not None:
        assumed = " at an assumed precision" if found.is_precision_assumed else ""
        add(f"{percent(found.mfu, 1)} of peak{assumed}", found.mfu_gpu_hours)
    return f"{', '.join(parts)} ({basis(found)})"
