"""What makes one incident, a shared fault and a node's own fault. Each cluster is a case."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from tests.support import values

OFF_BUS = "GPU has fallen off the bus"
inventory, faults, jobs, events = [], [], [], []


def at(hours):
    return (datetime(2026, 1, 1) + timedelta(seconds=round(hours * 3600))).isoformat()


def fleet(cluster, nodes, rack_nodes=0, pod_nodes=0):
    """With a lone fault on each of its last five nodes, far from all others."""
    for n in range(nodes):
        rack, pod = (
            f"{k}{n // size}" if size else "" for k, size in (("r", rack_nodes), ("p", pod_nodes))
        )
        inventory.append(f"{cluster},{cluster}{n},8,{rack},{pod}")
    for k in range(5):
        fault(cluster, nodes - 1 - k, 1000 + 50 * k)


def fault(cluster, node, hours, lasts=1, cause=OFF_BUS):
    name = node if isinstance(node, str) else f"{cluster}{node}"
    faults.append(f"{cluster},{name},{at(hours)},{at(hours + lasts)},{cause}")


fleet("flap", 20, rack_nodes=4)
for k in range(40):
    fault("flap", 0, 100 + k / 10, 0.05, "IB link down")
fault("flap", 0, 106)
for k in range(6):
    fault("flap", 5, 200 + 8 * k, 2, "IB link down")

fleet("twice", 20)
fault("twice", 0, 100)
fault("twice", 0, 103)
fault("twice", 0, 104 + 7 * 24 - 1)
fault("twice", 0, 104 + 14 * 24 + 1)

fleet("rack", 40, rack_nodes=4)
for n, cause in enumerate(["coolant leak", "Not responding", OFF_BUS]):
    fault("rack", n, 100 + n / 5, cause=cause)
fault("rack", 4, 100.1)
fault("rack", 8, 300)
fault("rack", 9, 300)

fleet("pod", 200, rack_nodes=4, pod_nodes=16)
for n in range(16):
    fault("pod", n, 100 + n / 100, cause="CDU pump failure")
fault("pod", "p1", 300, cause="power cut")

fleet("bare", 400)
for n in range(12):
    fault("bare", n, 100, 0.05, "Not responding")
    fault("bare", 20 + n, 300, cause="uncorrectable ECC")
for n in range(100, 160):
    fault("bare", n, 500)

fleet("daily", 400)
for day in range(30):
    for n in range(6 + day % 5):
        fault("daily", 10 * day + n, 24 * day, 24, "IB link down")

fleet("parts", 20)
for n, cause in enumerate(
    ["NVMe failed", "boot disk full", "Lustre not mounted", "driver hung", "fan", "?"]
):
    fault("parts", n, 20 * n, cause=cause)

fleet("loop", 20)
fault("loop", 0, 100, 12)
jobs += [
    f"loop,{k},{at(100 + k / 30 - 0.01)},{at(100 + k / 30 + 0.005)},NODE_FAIL,8,loop0"
    for k in range(150)
]
jobs += [f"loop,{200 + k},{at(0)},{at(300 + k / 1000)},NODE_FAIL,4,loop1" for k in range(2)]
jobs += [f"loop,{300 + k},{at(0)},{at(500 + k)},NODE_FAIL,8,loop{2 + k}" for k in range(3)]

ADMIN = {
    "reserved for acceptance benchmark": True,
    "reserved for GPU benchmarks": True,
    "moving to k8s pool": True,
    "migrating to the new partition": True,
    "reimage": True,
    "decommissioned": True,
    "fleetgauge: drain: GPU failed 5 times": True,
    "moved to repair pool": False,
    "reserved for debugging": False,
    "acceptance test failed": False,
    "Xid 79: reserved for the vendor": False,
}
for n, reason in enumerate(ADMIN):
    events.append(f"admin|admin{n}|{at(20 * n)}|{at(20 * n + 5)}|DRAIN|root(0)|{reason}")

rng = np.random.default_rng(0)
DAYS = 364
for cluster, means in {
    "steady": np.full(DAYS, 8.0),
    "step": np.where(np.arange(DAYS) < 180, 6.0, 12.0),
    "weekends": np.where(np.arange(DAYS) % 7 < 5, 10.0, 2.0),
    # A Poisson count with a gamma mean has a variance of mean * (1 + scale).
    "bursty": rng.gamma(8 / 4, 4, DAYS),
}.items():
    fleet(cluster, 2000)
    for day, count in enumerate(rng.poisson(means)):
        for hour in rng.uniform(0, 24, count):
            fault(cluster, int(rng.integers(2000)), 24 * day + hour)

FILES = {
    "inventory.csv": "\n".join(["cluster,node,gpus,rack,pod", *inventory]),
    "faults.csv": "\n".join(["cluster,node,started_at,ended_at,description", *faults]),
    "jobs.csv": "\n".join(["cluster,job_id,started_at,ended_at,state,gpus,nodes", *jobs]),
    "events.psv": "\n".join(["Cluster|NodeName|TimeStart|TimeEnd|State|User|Reason", *events]),
}


def incidents(warehouse, cluster, columns="scope, nodes, outages"):
    query = f"select {columns} from fct_incidents where cluster = ? and started_at < ? order by started_at"
    return values(warehouse, query, cluster, at(1000))


def own_faults(warehouse, cluster):
    query = "select count(*) from fct_node_failures where cluster = ? and failed_at < ? and is_own_fault"
    return values(warehouse, query, cluster, at(1000))[0][0]


def test_a_flapping_link_is_one_fault_and_hides_no_other(warehouse):
    assert incidents(warehouse, "flap", "failure_class, is_shared, outages, interruptions") == [
        ("network", False, 40, 40),
        ("gpu", False, 1, 1),
        ("network", False, 6, 6),
    ]
    assert own_faults(warehouse, "flap") == 3


def test_a_repeat_is_a_fault_of_its_own_in_the_same_episode(warehouse):
    rows = values(
        warehouse,
        "select is_own_fault, opens_episode, episode_id from fct_node_failures where node = 'twice0' order by failed_at",
    )
    assert [row[:2] for row in rows] == [(True, True), (True, False), (True, False), (True, True)]
    assert rows[0][2] == rows[1][2] == rows[2][2] != rows[3][2]


def test_most_of_a_rack_is_one_incident_whatever_each_node_reports(warehouse):
    assert incidents(warehouse, "rack") == [("rack", 3, 3), *[("node", 1, 1)] * 3]


def test_a_pod_is_one_incident_however_it_is_listed(warehouse):
    assert incidents(warehouse, "pod", "scope, nodes, racks, failure_class") == [
        ("pod", 16, 4, "cooling"),
        ("pod", 16, 4, "power"),
    ]
    assert own_faults(warehouse, "pod") == 0


def test_nodes_that_drop_together_need_no_topology_but_a_sweep_finds_their_own_faults(warehouse):
    assert incidents(warehouse, "bare") == [
        ("cluster", 12, 12),
        *[("node", 1, 1)] * 12,
        ("cluster", 60, 60),
    ]


def test_faults_dated_by_the_day_did_not_come_together(warehouse):
    assert own_faults(warehouse, "daily") == 30 * 8


def test_a_crash_loop_is_one_incident_and_so_are_the_jobs_that_share_a_node(warehouse):
    assert incidents(warehouse, "loop", "interruptions") == [(150,), (2,), (1,), (1,), (1,)]


def test_which_faults_point_to_a_broken_part(warehouse):
    query = "select is_hardware from fct_node_failures where cluster = 'parts' order by failed_at limit 6"
    assert values(warehouse, query) == [(True,), (False,), (False,), (False,), (True,), (None,)]


def test_an_administrators_drain_is_planned_unless_it_speaks_of_a_fault(warehouse):
    query = "select planned from fct_node_outages where cluster = 'admin' order by started_at"
    assert dict(zip(ADMIN, (row[0] for row in values(warehouse, query)), strict=True)) == ADMIN


@pytest.mark.parametrize(
    ("cluster", "low", "high"),
    # Pearson's statistic of the step is 8.
    [("steady", 1, 1.25), ("weekends", 1, 1.25), ("bursty", 3.5, 7), ("step", 1, 4.5)],
)
def test_burstiness_is_blind_to_weekends_and_limits_a_step(warehouse, cluster, low, high):
    query = "select week_dispersion from burstiness(only_cluster := ?)"
    assert low <= values(warehouse, query, cluster)[0][0] <= high


def test_with_no_records_burstiness_is_the_setting(warehouse):
    assert values(warehouse, "from burstiness(only_cluster := 'none')") == [(3.4, 3.4, 0, 0)]
