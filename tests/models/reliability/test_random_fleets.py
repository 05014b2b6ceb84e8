"""Random outages, against a count made minute by minute."""

import random
from datetime import date, datetime, timedelta

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope

START, MINUTES, NODES = datetime(2026, 3, 1), 3 * 1440, 4


def random_faults(seed):
    chance = random.Random(seed)
    starts = [60 * chance.randrange(60) for _ in range(chance.randrange(1, 25))]
    return [
        (chance.randrange(NODES), start, start + chance.choice([0, 1, 60, 120, 700]))
        for start in starts
    ]


FLEETS = {f"seed{seed}": random_faults(seed) for seed in range(25)}
FILES = {
    "inventory.csv": "cluster,node,gpus\n"
    + "".join(f"{c},n{n},{n + 1}\n" for c in FLEETS for n in range(NODES)),
    "faults.csv": (
        "cluster,node,started_at,ended_at,description\n"
        + "".join(
            f"{cluster},n{node},{START + timedelta(minutes=start)},{START + timedelta(minutes=end)},case {number}\n"
            for cluster, faults in FLEETS.items()
            for number, (node, start, end) in enumerate(faults)
        ),
        {"start_date": date(2026, 3, 1), "as_of": START + timedelta(minutes=MINUTES)},
    ),
}


@pytest.mark.parametrize("cluster", FLEETS)
def test_figures_equal_a_count_by_minute(warehouse, cluster):
    down = {(node, minute) for node, start, end in FLEETS[cluster] for minute in range(start, end)}
    # An outage begins where a fault does, on a node that was up the minute before.
    outages = {(node, start) for node, start, _ in FLEETS[cluster] if (node, start - 1) not in down}
    by_minute = sorted(
        sum((node, minute) in down for node in range(NODES)) for minute in range(MINUTES)
    )
    gpu_hours = (10 * MINUTES - sum(node + 1 for node, _ in down)) / 60

    status = analytics.status(warehouse, Scope(cluster=cluster))
    (figures,) = status.by_basis
    assert (figures.gpu_hours, figures.interruptions) == (pytest.approx(gpu_hours), len(outages))
    assert status.downtime.nodes_down_max == by_minute[-1]
    assert status.downtime.nodes_down_p99 == by_minute[int(0.99 * MINUTES)]
    by_node = analytics.reliability_by(warehouse, "node", Scope(cluster=cluster))
    assert sum(group.gpu_hours for group in by_node) == pytest.approx(gpu_hours)
    assert sum(group.interruptions for group in by_node) == len(outages)
