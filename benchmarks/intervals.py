"""How often the MTBI's interval holds the truth, how wide it is, and how often there is no verdict.

The real trace is read from ../shared/data/infinitehbd.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.habits.__main__ import HELD_OUT_SEED
from benchmarks.habits.results import Result
from benchmarks.habits.steady_fleets import NODE_GPUS, NODES, Process, add_fleet, listed
from benchmarks.habits.tables import Tables
from tests.support import reference_data

FLEETS = 200
BURSTY = {
    "55 a week, swings of 80% from day to day": Process(55, 0.8, 0.5),
    "55 a week, swings of 35% over 3 days": Process(55, 0.35, 3),
    "11 a week, swings of 60% over 5 days": Process(11, 0.6, 5),
    "2 a week, swings of 80% over 3 days": Process(2, 0.8, 3),
    "11 a week, one in 20 takes 16 nodes": Process(11, 0.5, 1, 0.05),
}
Draw = Callable[[np.random.Generator, int], pd.DataFrame]


def trace_weeks() -> list[pd.DataFrame]:
    """The faults of each of the trace's 49 whole weeks, in days since it began."""
    events = pd.DataFrame(json.loads(reference_data("infinitehbd/fault_trace.json").read_text()))
    starts = events[events["event_type"] == "fault_start"]
    faults = listed(pd.factorize(starts["node_id"])[0], starts["event_time"].to_numpy(float))
    return [shifted(faults[faults["started_at"] // 7 == n], -7 * n) for n in range(49)]


def shifted(faults: pd.DataFrame, days: int) -> pd.DataFrame:
    return faults.assign(started_at=faults["started_at"] + days, ended_at=faults["ended_at"] + days)


def resampled(pool: list[pd.DataFrame], rng: np.random.Generator, weeks: int) -> pd.DataFrame:
    drawn = rng.integers(len(pool), size=weeks)
    return pd.concat([shifted(pool[week], 7 * n) for n, week in enumerate(drawn)])


def figures(draw: Draw, lengths: list[int], fleets: int, seed: int) -> list[pd.DataFrame]:
    """For each length in weeks, a row for each of so many fleets."""
    tables, rng = Tables(), np.random.default_rng(seed)
    for weeks in lengths:
        for n in range(fleets):
            add_fleet(tables, f"w{weeks}f{n}", draw(rng, weeks), 7 * weeks)
    with tables.built() as warehouse:
        found = warehouse.sql("select clusters[1] as name, * from reliability(per_cluster := true)")
    return [found[found["name"].str.startswith(f"w{weeks}f")] for weeks in lengths]


def covered(found: pd.DataFrame, truth: float) -> float:
    return float(((found["mtbi_low"] <= truth) & ~(found["mtbi_high"] < truth)).mean())


def extra_width(found: pd.DataFrame) -> pd.Series:
    """Of the interval of the rate, over that of the exact Poisson one."""
    count = found["interruptions"]
    exact = stats.gamma.ppf(0.975, count + 1) - stats.gamma.ppf(0.025, count)
    width = (found["per_8k_high"] - found["per_8k_low"]) * found["gpu_hours"] / (8192 * 24)
    return width / exact - 1


def measure(seed: int, fleets: int) -> Iterator[Result]:
    pool, lengths = trace_weeks(), [1, 13, 49]
    truth = NODES * NODE_GPUS * 168 / fmean(map(len, pool))
    of_trace = figures(partial(resampled, pool), lengths, fleets, seed)
    for weeks, found in zip(lengths, of_trace, strict=True):
        name, share = f"{weeks} of the real trace's weeks, resampled", covered(found, truth)
        yield Result(name, "the interval holds the truth", share, fleets, at_least=0.93)
    everything = []
    for n, (name, process) in enumerate(BURSTY.items(), 1):
        found = pd.concat(figures(process.faults, [13, 52], fleets // 2, seed + n))
        share = covered(found, process.mtbi_gpu_hours)
        yield Result(name, "the interval holds the truth", share, len(found), at_least=0.93)
        everything.append(found)
    (found,) = figures(Process(11).faults, [52], fleets, seed + 9)
    name, wider = "a year of Poisson faults", extra_width(found)
    yield Result(
        name, "the interval holds the truth", covered(found, Process(11).mtbi_gpu_hours), fleets
    )
    yield Result(name, "mean width beyond the exact interval's", wider.mean(), fleets, at_most=0.15)
    yield Result(name, "over 15% wider than the exact interval", (wider > 0.15).mean(), fleets)
    found = pd.concat([*everything, found])
    name, unknown = "all the simulated fleets", (found["verdict"] == "unknown").mean()
    yield Result(name, "the verdict is unknown", unknown, len(found), at_most=0.05)
    yield Result(
        name, "some time is taken for unwatched", (found["watched_share"] < 1).mean(), len(found)
    )


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=HELD_OUT_SEED)
    parser.add_argument("--fleets", type=int, default=FLEETS)
    options, met = parser.parse_args(), []
    print("| faults | measure | fleets | result | goal |\n|---|---|---|---|---|")
    for each in measure(options.first_seed, options.fleets):
        print(each.row, flush=True)
        met.append(each.is_met)
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
