"""Waste by hand, and against a count of every GPU in every hour."""

from datetime import date
from random import Random

import pytest

from fleetgauge.analytics.capacity.geometry import pool_geometry
from fleetgauge.analytics.capacity.pools import Absence, Pool
from fleetgauge.app.topics.capacity.geometry import answer

HOUR = 3600


def pool(nodes, node_gpus, down, located=True):
    """One day. `down` has (node, from hour, to hour)."""
    absences = [Absence(node, start * HOUR, end * HOUR) for node, start, end in down]
    days = date(2026, 3, 1), date(2026, 3, 2)
    return Pool("c", node_gpus, *days, [None] * nodes, absences, located_nodes=nodes * located)


def shares(*arguments):
    return [waste.wasted_share for waste in pool_geometry(*arguments).waste]


def test_a_rack_of_72_hides_two_failed_trays_from_a_group_of_64_but_not_three():
    assert shares(pool(18, 4, []), [72], [64], []) == pytest.approx([8 / 72])
    assert shares(pool(18, 4, [(n, 0, 24) for n in range(2)]), [72], [64], []) == [0]
    assert shares(pool(18, 4, [(n, 0, 24) for n in range(3)]), [72], [64], []) == [1]


def test_a_ring_breaks_only_where_more_nodes_in_a_row_are_down_than_it_can_bypass():
    # 12 nodes, with 0, 1 and 5 down. Without a bypass the arcs have 3 and 6; with one they join.
    ring = pool(12, 8, [(0, 0, 24), (1, 0, 24), (5, 0, 24)])
    assert shares(ring, [], [32], [0, 1]) == pytest.approx([5 / 9, 1 / 9])


def test_a_fleet_that_was_never_up_has_no_figure():
    assert shares(pool(2, 8, [(0, 0, 24), (1, 0, 24)]), [8], [8], [1]) == [None, None]


def test_nodes_with_no_known_place_are_shuffled_and_the_range_is_given():
    # Of 4 nodes in 2 domains, 2 are down: together they waste nothing, apart everything.
    (waste,) = pool_geometry(pool(4, 8, [(0, 0, 24), (1, 0, 24)], False), [16], [16], []).waste
    assert (waste.wasted_low, waste.wasted_high) == (0, 1)
    assert waste.wasted_share == pytest.approx(2 / 3, abs=0.25)


def domains_by_brute_force(is_up, node_gpus, size):
    gpus = [up for up in is_up for _ in range(node_gpus)]
    return [sum(gpus[first : first + size]) for first in range(0, len(gpus) - size + 1, size)]


def arcs_by_brute_force(is_up, node_gpus, bypass):
    pieces = {node: {node} for node, up in enumerate(is_up) if up}
    for node in list(pieces):
        for step in range(1, bypass + 2):
            if (other := (node + step) % len(is_up)) in pieces:
                joined = pieces[node] | pieces[other]
                pieces |= dict.fromkeys(joined, joined)
    return [len(piece) * node_gpus for piece in set(map(frozenset, pieces.values()))]


@pytest.mark.parametrize("seed", range(200))
def test_random_fleets_match_brute_force(seed):
    random = Random(seed)
    nodes, node_gpus = random.randint(1, 24), random.choice([1, 4, 8])
    down = []
    for node in range(nodes):
        hours = sorted(random.choices(range(25), k=2 * random.randint(0, 3)))
        down += [(node, a, b) for a, b in zip(hours[::2], hours[1::2], strict=True) if a < b]
    found = pool_geometry(pool(nodes, node_gpus, down), [1, 8, 36, 72], [3, 16], [0, 1, 2, 5, 30])
    states = [
        [not any(n == node and a <= hour < b for n, a, b in down) for node in range(nodes)]
        for hour in range(24)
    ]
    assert len(found.waste) >= 12
    for waste in found.waste:
        count = domains_by_brute_force if waste.domain_gpus else arcs_by_brute_force
        design = waste.domain_gpus or waste.bypass_nodes
        pieces = [piece for is_up in states for piece in count(is_up, node_gpus, design)]
        wasted = sum(piece % waste.tensor_parallel for piece in pieces)
        assert waste.wasted_share == (pytest.approx(wasted / sum(pieces)) if any(pieces) else None)
        healthy = node_gpus * sum(map(sum, states))
        assert waste.pool_wasted_share == pytest.approx(1 - (sum(pieces) - wasted) / healthy)


def test_a_design_that_leaves_gpus_over_does_not_win_by_it():
    # 800 GPUs: one domain of 576 works 9 groups of 64, and 11 domains of 72 work 11.
    found = pool_geometry(pool(100, 8, []), [72, 576], [64], [])
    assert [(w.left_over_gpus, w.pool_fault_free_share) for w in found.waste] == [
        (8, 0.12),
        (224, 0.28),
    ]
    assert answer(found).endswith("the least waste is 12.00% (domains of 72).")
