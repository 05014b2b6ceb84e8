"""Occupancy, stranded GPUs, spread and replays, from files. Expected values are worked by hand."""

from collections import Counter
from datetime import date, datetime, timedelta
from random import Random

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.analytics.capacity.geometry import geometry
from fleetgauge.analytics.capacity.pools import load_pools
from fleetgauge.analytics.replay import Choices, Policy, replay
from tests.support import ROOT, cli, reference_data, values

START = datetime(2026, 3, 1)


def at(hour):
    return START + timedelta(hours=hour)


def job(cluster, name, start, end, gpus, nodes, submitted=None, standby=""):
    submitted_at = "" if submitted is None else at(submitted)
    return f'{cluster},{name},{submitted_at},{at(start)},{at(end)},COMPLETED,{gpus},"{nodes}",{standby}\n'


def nodes(cluster, prefix, count, gpus, platform="", domain=""):
    return "".join(f"{cluster},{prefix}{n},{gpus},{platform},{domain}\n" for n in range(count))


def spans(random, count):
    hours = [0, *sorted(random.sample(range(1, 72), 2 * count - 2)), 72]
    return list(zip(hours[::2], hours[1::2], strict=True))


RANDOM = Random(6)
RANDOM_NODES = [f"{rack}{n}" for rack in "xy" for n in range(4)]
RANDOM_HELD = [(n, *s, RANDOM.randint(1, 4)) for n in RANDOM_NODES for s in spans(RANDOM, 5)]
RANDOM_DOWN = [(n, *s) for n in RANDOM_NODES for s in spans(RANDOM, 4)[1:3]]

WORKSPACE_FILES = {
    "catalogues/platforms.csv": "platform,domain_gpus,tray_gpus,slice_gpus,racks_per_domain\nsmall,16,4,8,1\n"
}
FILES = {
    "inventory.csv": "cluster,node,gpus,platform,domain\n"
    + nodes("racks", "a", 18, 4, "gb200-nvl72", "a")
    + nodes("racks", "b", 18, 4, "GB200-NVL72", "b")
    + nodes("standby", "s", 18, 4, "gb200-nvl72", "s")
    + nodes("servers", "h", 2, 8, "h100-nvl8")
    + nodes("unlisted", "u", 2, 8, "h100-nvl8")
    + nodes("faultless", "f", 2, 8)
    + nodes("noon", "n", 1, 8)
    + nodes("slurm", "t", 6, 4)
    + nodes("mixed", "big", 1, 8)
    + nodes("mixed", "small", 1, 4)
    + "".join(nodes("random", rack, 4, 4, "small", rack) for rack in "xy"),
    "topology.conf": (
        "BlockName=b1 Nodes=t[0,2,4]\nBlockName=b2 Nodes=t[1,3,5]\nBlockSizes=2\n",
        {"cluster": "slurm"},
    ),
    "jobs.csv": "cluster,job_id,submitted_at,started_at,ended_at,state,gpus,nodes,standby_gpus\n"
    + job("racks", 1, 0, 48, 64, "a[0-15]", submitted=0)
    + job("racks", 2, 30, 36, 16, "a[16-17],b[0-1]", submitted=26)
    + job("standby", 1, 0, 24, 72, "s[0-17]", submitted=0, standby=8)
    + job("servers", 1, 0, 24, 3, "h0")
    + job("unlisted", 1, 0, 24, 8, "")
    + job("faultless", 1, 0, 24, 8, "f0")
    + job("slurm", 1, 0, 12, 8, "t[0-1]", submitted=0)
    + job("slurm", 1, 13, 24, 8, "t[0,2]", submitted=0)
    + job("noon", 1, 0, 12, 8, "n0")
    + job("mixed", 1, 0, 24, 8, "big0")
    + job("mixed", 2, 0, 12, 4, "small0")
    + job("mixed", 3, 0, 12, 4, "")
    + "".join(job("random", n, a, b, g, node) for n, (node, a, b, g) in enumerate(RANDOM_HELD)),
    "faults.csv": "cluster,node,started_at,ended_at\n"
    + "".join(f"racks,b{n},{at(0)},{at(12)}\n" for n in (15, 16, 17))
    + "".join(
        f"{cluster},{node},{at(1)},{at(1)}\n"
        for cluster, node in {
            "standby": "s0",
            "servers": "h1",
            "unlisted": "u0",
            "slurm": "t5",
        }.items()
    )
    + "".join(f"random,{node},{at(a)},{at(b)}\n" for node, a, b in RANDOM_DOWN),
}
LAB = ROOT.parent / "shared" / "data" / "slurm" / "lab"
if LAB.exists():
    FILES |= {name: (LAB / name).read_text() for name in ("sacct.psv", "events.psv")}
    FILES["inventory.csv"] += "".join(f"lab,gb0{n},4,,\n" for n in range(1, 9))


def figures(warehouse, cluster, *days):
    (found,) = analytics.occupancy(warehouse, Scope(*days, cluster=cluster)).clusters
    return found


def test_two_racks(warehouse):
    # Rack a has 8 GPUs over, but for 6 hours. Rack b has 60 for 12 hours, then 8 over likewise.
    daily = "select in_service_gpu_hours, allocated_gpu_hours, stranded_gpu_hours from mart_occupancy_daily"
    assert values(warehouse, f"{daily} where cluster = 'racks' order by day") == [
        (144 * 24 - 12 * 12, 64 * 24, 8 * 24 + 60 * 12 + 8 * 12),
        (144 * 24, 64 * 24 + 16 * 6, 2 * 8 * 18),
    ]
    found = figures(warehouse, "racks")
    assert (found.occupancy, found.stranded_share) == pytest.approx((3168 / 6768, 1296 / 6768))
    assert (found.idle_gpu_hours, found.days_on_target, found.target_occupancy) == (3600, 0, 0.95)
    assert figures(warehouse, "racks", date(2026, 3, 2)).occupancy == pytest.approx(1632 / 3456)


def test_standby_is_on_neither_side_of_occupancy(warehouse):
    found = figures(warehouse, "standby")
    assert (found.occupancy, found.standby_gpu_hours, found.stranded_gpu_hours) == pytest.approx(
        (1, 192, 0)
    )


def test_the_slice_comes_from_the_platform_or_else_from_slurms_planning_size(warehouse):
    assert figures(warehouse, "servers").stranded_gpu_hours == 5 * 24
    # Blocks of 3 nodes and slices of 2: none is over until noon, then one in each block.
    assert figures(warehouse, "slurm").stranded_gpu_hours == 8 * 12


def test_what_the_inputs_cannot_say_is_unknown(warehouse):
    unlisted, faultless = figures(warehouse, "unlisted"), figures(warehouse, "faultless")
    assert (unlisted.occupancy, unlisted.stranded_gpu_hours) == (0.5, None)
    assert (faultless.occupancy, faultless.idle_gpu_hours, faultless.days_on_target) == (None,) * 3
    said = cli("occupancy", "--cluster", "faultless", workspace=warehouse.workspace).stdout
    assert "occupancy is unknown. It needs an inventory and fault records" in said


def test_a_random_fleet_matches_a_count_of_every_hour(warehouse):
    expected = Counter()
    for hour in range(72):
        idle = Counter()
        for node in RANDOM_NODES:
            healthy = 4 * (not any(n == node and a <= hour < b for n, a, b in RANDOM_DOWN))
            held = sum(gpus for n, a, b, gpus in RANDOM_HELD if n == node and a <= hour < b)
            idle[node[0]] += max(healthy - held, 0)
            expected.update(in_service=healthy, allocated=held, out_of_service=held * (not healthy))
        expected.update(idle=idle.total(), stranded=sum(gpus % 8 for gpus in idle.values()))
    report = analytics.occupancy(warehouse, Scope(cluster="random"))
    found = {kind: getattr(report.clusters[0], f"{kind}_gpu_hours") for kind in expected}
    assert found == pytest.approx(dict(expected))
    assert "held_out_of_service" in [note.note for note in report.notes]


def test_spread(warehouse):
    query = (
        "select blocks, fewest_blocks from mart_job_spread where cluster = ? order by started_at"
    )
    assert values(warehouse, query, "racks") == [(1, 1), (2, 1)]
    assert values(warehouse, query, "slurm") == [(2, 1), (1, 1)]
    assert values(warehouse, query, "servers") == []
    (size,) = figures(warehouse, "racks").spread
    assert (size.attempts, size.mean_blocks, size.scattered_share) == (2, 1.5, 0.5)


def test_a_pool_follows_the_topology_file_and_not_the_names(warehouse):
    (pool,) = load_pools(warehouse, Scope(cluster="slurm"))
    assert (pool.blocks, pool.planning_nodes) == (["b1"] * 3 + ["b2"] * 3, 2)


def test_geometry_replays_the_outages(warehouse):
    (pool,) = geometry(warehouse, Scope(cluster="racks"), [72], [64], []).pools
    assert pool.waste[0].wasted_share == pytest.approx((8 * 48 + 60 * 12 + 8 * 36) / 6768)
    assert geometry(warehouse, Scope(cluster="faultless")).pools == []


def replayed(warehouse, cluster, *days, **choices):
    (pool,) = replay(warehouse, Scope(*days, cluster=cluster), Choices(**choices)).pools
    return pool


@pytest.mark.parametrize("cluster", ["racks", "standby", "servers", "unlisted", "slurm", "random"])
def test_the_recorded_row_agrees_with_the_mart(warehouse, cluster):
    assert replayed(warehouse, cluster).recorded.occupancy == pytest.approx(
        figures(warehouse, cluster).occupancy
    )


def test_a_period_keeps_what_is_left_of_a_running_job(warehouse):
    pool = replayed(warehouse, "racks", date(2026, 3, 2))
    assert (pool.recorded.mean_wait_s, pool.recorded.gpu_weighted_wait_s) == (
        7200,
        14_400 * 16 / 80,
    )
    assert [run.policy.segment_nodes for run in pool.runs] == [None, None, 4, 8, 16]
    assert {(run.allocated_gpu_hours, run.mean_wait_s) for run in pool.runs} == {(1632, 0)}


def test_the_real_slurm_lab_has_the_work_of_its_truth(warehouse):
    assert "(GPUs x ElapsedRaw): 1416" in reference_data("slurm/lab/TRUTH.md").read_text()
    pool = replayed(warehouse, "lab", domain_gpus=[16])
    worked = [figures(warehouse, "lab"), pool.recorded, *pool.runs]
    assert [found.allocated_gpu_hours * 3600 for found in worked] == pytest.approx([1416] * 4)


@pytest.mark.parametrize("report", [analytics.occupancy, replay])
def test_a_day_that_the_jobs_only_partly_cover_is_named(warehouse, report):
    def said(cluster):
        notes = report(warehouse, Scope(cluster=cluster)).notes
        return [note.message for note in notes if note.note == "partly_recorded"]

    assert said("racks") == []
    assert "The other 50.0% of the period" in said("noon")[0]


def test_smaller_domains_spread_a_job_wider(warehouse):
    runs = replayed(warehouse, "standby", domain_gpus=[24, 36]).runs
    assert [run.mean_blocks for run in runs] == [None, 1, 3, 2]


def test_a_requeued_attempt_is_not_ready_before_the_last_one_ended(warehouse):
    assert replayed(warehouse, "slurm").recorded.mean_wait_s == 1800


def test_a_spare_rack_makes_a_job_wait_to_the_end(warehouse):
    run = replayed(warehouse, "racks", spare_blocks=[1]).runs[-1]
    assert (run.waiting_at_end, run.mean_wait_s) == (1, 22 * 3600 / 2)
    assert (run.standby_gpu_hours, run.occupancy) == pytest.approx((72 * 48 - 144, 64 / 72))


def test_a_policys_spares_replace_the_jobs_own(warehouse):
    run = replayed(warehouse, "standby", spare_nodes=[2]).runs[-1]
    assert (run.never_fit, run.allocated_gpu_hours, run.standby_gpu_hours) == (0, 64 * 24, 8 * 24)


def test_each_kind_of_node_is_replayed_apart(warehouse):
    report = replay(warehouse, Scope(cluster="mixed"))
    assert [(pool.node_gpus, pool.runs[0].occupancy) for pool in report.pools] == [(4, 0.5), (8, 1)]
    assert {note.note for note in report.notes} == {
        "attempts_left_out",
        "no_fault_records",
        "no_submit_times",
        "policy_not_run",
    }


@pytest.mark.parametrize(
    ("cluster", "choices", "cause"),
    [
        ("servers", {"domain_gpus": [36]}, "no whole number of its 8-GPU nodes"),
        ("servers", {"segment_nodes": [2]}, "it has no blocks"),
        ("racks", {"segment_nodes": [19]}, "over the 18 that a block offers"),
        ("racks", {"spare_nodes": [18]}, "leave nothing of a block of 18"),
        ("racks", {"spare_blocks": [2]}, "leave none of its 2"),
    ],
)
def test_a_policy_that_makes_no_sense_is_named_and_not_run(warehouse, cluster, choices, cause):
    report = replay(warehouse, Scope(cluster=cluster), Choices(**choices))
    assert {run.policy for run in report.pools[0].runs} <= {Policy(), Policy(topology=False)}
    assert any(cause in note.message for note in report.notes)
