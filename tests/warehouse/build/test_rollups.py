"""Most days are rolled up from their totals alone. Whichever way one goes, it equals a sum by hand."""

import random
from collections import defaultdict
from datetime import timedelta
from itertools import pairwise
from statistics import fmean

import pytest

from fleetgauge.warehouse.build.drafts import open_draft
from tests.support import SEEDS, take, write
from tests.support.telemetry import MARCH, draft_telemetry

# A metric's names, each with what a value is multiplied by under it.
NAMES = {
    "gpu_temperature_c": {"gpu_temperature_c": 1, "DCGM_FI_DEV_GPU_TEMP": 1},
    "thermal_throttle_s": {"thermal_throttle_s": 1, "DCGM_FI_DEV_THERMAL_VIOLATION": 10**9},
}
NO_READINGS = ("", "2147483632", "140737488355328", "1e308", "-9e15")
SCHEDULES = ((0, 5, 10, 15), (0, 5, 10, 16), (1439,), (3, 700, 1400))


def invented_day(chance, names):
    """(minute, name, what is stated, what it means) for each of one series' samples in a day."""
    trouble = chance.choice(["none", "none", "flat", "blanks", "all blank", "names", "repeats"])
    name, blank = chance.choice(list(names)), chance.choice(NO_READINGS)
    for minute in chance.choice(SCHEDULES) * (2 if trouble == "repeats" else 1):
        name = chance.choice(list(names)) if trouble == "names" else name
        value = 7 if trouble == "flat" else chance.randrange(1, 9)
        if trouble == "all blank" or (trouble == "blanks" and chance.random() < 0.5):
            yield minute, name, blank, None
        else:
            yield minute, name, value * names[name], value


def by_hand(samples, is_counter):
    minutes = sorted({minute for minute, *_ in samples})
    at = {m: [v for minute, *_, v in samples if minute == m and v is not None] for m in minutes}
    read = {minute: max(values) for minute, values in at.items() if values}
    values = list(read.values())
    rises = [b if b < a else b - a for a, b in pairwise(values)]
    return (
        len(values),
        len(minutes) - len(values),
        *(of(values) if values else None for of in (min, max, fmean)),
        *((values[0], values[-1]) if values else (None, None)),
        sum(rises) if is_counter and rises else None,
        max((60 * (b - a) for a, b in pairwise(read)), default=None),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_each_day_and_minute_is_what_its_samples_come_to(workspace, tmp_path, seed):
    chance, lines, days, scraped = random.Random(seed), [], {}, defaultdict(set)
    for node in range(40):
        cluster = f"c{node % 3}"
        for metric, names in NAMES.items():
            for midnight in (MARCH, MARCH + timedelta(days=1)):
                samples = list(invented_day(chance, names))
                days[f"n{node}", metric, midnight.date()] = by_hand(samples, "throttle" in metric)
                for minute, name, stated, _ in samples:
                    scraped[cluster].add(at := midnight + timedelta(minutes=minute))
                    lines.append(f"{at},{cluster},n{node},0,{name},{stated}")
    chance.shuffle(lines)
    header = "ts,cluster,node,gpu,metric,value"
    take(workspace, write(tmp_path / "samples.csv", "\n".join([header, *lines])))

    with workspace.lock():
        draft_telemetry(workspace, incremental=False)
        with open_draft(workspace) as db:
            named = "inner join drafting.int_telemetry_series using (spelling_key)"
            rolled = db.execute(
                "select node, metric, day, samples, blank_samples, min_value, max_value, "
                "mean_value, first_reading, last_reading, increase, longest_gap_s "
                f"from drafting.int_rolled_series {named}"
            ).fetchall()
            minutes = db.execute(f"select cluster, minute from drafting.int_rolled_minutes {named}")
            assert sorted(minutes.fetchall()) == sorted(
                (cluster, at) for cluster, times in scraped.items() for at in times
            )
    assert len(rolled) == len(days)
    for row in rolled:
        assert row[3:] == pytest.approx(days[row[:3]]), row[:3]
