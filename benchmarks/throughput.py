"""How often the like-for-like interval holds a planted change, on invented runs."""

import numpy as np
import pandas as pd

from fleetgauge.analytics.performance.throughput.contrast import contrast

SEEDS, WEEKS, KINDS, SPEED = 400, 12, 6, 0.95
CASES = {
    "12 runs": (12, 0, 0),
    "120 runs": (120, 0, 0),
    "120 runs, a tenth of them 1.3 to 1.8 times as slow": (120, 0.1, 0),
    "120 runs, with 2% of luck that each week shares": (120, 0, 0.02),
}


def draw(seed: int, runs: int, slow_share: float, week_sigma: float) -> pd.DataFrame:
    """Users move to the candidate over the middle half of the weeks."""
    rng = np.random.default_rng(seed)
    when, kind = rng.random(runs), rng.integers(KINDS, size=runs)
    week, is_candidate = (when * WEEKS).astype(int), when > rng.uniform(0.25, 0.75, runs)
    speed = kind + np.log(SPEED) * is_candidate + rng.normal(0, 0.025, runs)
    speed += rng.normal(0, week_sigma, WEEKS)[week]
    speed -= (rng.random(runs) < slow_share) * np.log(rng.uniform(1.3, 1.8, runs))
    columns = {"kind": kind, "week": week, "is_candidate": is_candidate, "log_speed": speed}
    return pd.DataFrame({**columns, "run_id": range(runs), "stepping_s": 1.0})


def main() -> None:
    for name, case in CASES.items():
        found = (contrast(draw(seed, *case), odd_ratio=1.2) for seed in range(SEEDS))
        limits = [(each.low, each.high) for each in found if each and each.low and each.high]
        held = np.mean([low <= SPEED <= high for low, high in limits])
        seen = np.mean([high < 1 for _, high in limits])
        print(f"{name}: {len(limits)} intervals, {held:.1%} hold it, {seen:.1%} exclude no change")


if __name__ == "__main__":
    main()
