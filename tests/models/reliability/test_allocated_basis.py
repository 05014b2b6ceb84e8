"""Fleets with job records. Expected values are worked by hand."""

from datetime import date, datetime, timedelta

import pytest
from scipy.stats import chi2

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from tests.support import cli, values

LLAMA_START = datetime(2024, 5, 1)
LLAMA_STOPS = [LLAMA_START + timedelta(hours=3 * n + 37) for n in range(419)]
LLAMA_END = LLAMA_START + timedelta(days=54)
LLAMA_LOG = "occurred_at,cause\n" + "".join(f"{at},Faulty GPU\n" for at in LLAMA_STOPS)

# Each job has its own node, and ends at noon. The fault on it begins this many seconds later.
ENDINGS = {
    "failed_at_the_early_edge": ("FAILED", -600, True),
    "failed_too_long_after": ("FAILED", -601, False),
    "failed_at_the_late_edge": ("FAILED", 300, True),
    "failed_too_long_before": ("FAILED", 301, False),
    "requeued": ("REQUEUED", -60, True),
    "cancelled": ("CANCELLED", -60, True),
    "timeout": ("TIMEOUT", -60, True),
    "completed": ("COMPLETED", -60, False),
    "preempted": ("PREEMPTED", -60, False),
    "out_of_memory": ("OUT_OF_MEMORY", -60, False),
    "node_fail_with_no_evidence": ("NODE_FAIL", 9_000, True),
    "boot_fail_with_no_evidence": ("BOOT_FAIL", 9_000, True),
}
NOON = datetime(2026, 3, 1, 12)
JOBS = "cluster,job_id,started_at,ended_at,state,gpus,nodes\n"

FILES = {
    "endings.csv": JOBS
    + "".join(f"endings,{job},2026-03-01,{NOON},{e[0]},8,{job}\n" for job, e in ENDINGS.items()),
    "ending_faults.csv": "node,started_at,ended_at,description\n"
    + "".join(
        f"{job},{NOON + timedelta(seconds=e[1])},2026-03-02,Xid 48\n" for job, e in ENDINGS.items()
    ),
    "finished.csv": JOBS
    + """\
hours,1,2026-03-01 18:00,2026-03-02 06:00,NODE_FAIL,16,h[1-2]
hours,1,2026-03-02 07:00,2026-03-02 08:00,COMPLETED,16,"h[1,3]"
hours,2,2026-03-02 06:00,,RUNNING,8,h4
hours,cpu,2026-03-02 00:00,2026-03-02 01:00,NODE_FAIL,0,h5
hours,never,,2026-03-02 01:00,CANCELLED,8,
midnight,1,2026-03-01 00:00,2026-03-02 00:00,NODE_FAIL,8,
holder,left,2026-03-01 00:00,2026-03-01 11:58,FAILED,8,o1
holder,held,2026-03-01 11:59,2026-03-01 12:01,FAILED,8,o1
holder,planned,2026-03-01 00:00,2026-03-01 12:01,FAILED,8,o2
switch,a,2026-03-01 00:00,2026-03-01 12:01,FAILED,8,w[1-2]
switch,b,2026-03-01 00:00,2026-03-01 12:02,NODE_FAIL,4,w3
switch,c,2026-03-01 00:00,2026-03-01 18:00,NODE_FAIL,8,"w4,w5"
switch,d,2026-03-01 19:00,2026-03-01 20:00,NODE_FAIL,8,"w1,w5"
log,derived,2026-03-01 00:00,2026-03-01 06:00,NODE_FAIL,8,l1
log,failed,2026-03-01 00:00,2026-03-01 09:00,FAILED,8,l2
log,hung,2026-03-01 00:00,2026-03-01 12:00,TIMEOUT,8,l3
log,ran_on,2026-03-01 00:00,2026-03-01 23:00,COMPLETED,8,l[4-5]
log,by_time,2026-03-01 00:00,2026-03-01 20:00,NODE_FAIL,8,l6
""",
    "earlier_export.csv": JOBS
    + "hours,1,2026-03-01 18:00,,RUNNING,16,h[1-2]\nhours,2,,,PENDING,8,",
    "inventory.csv": "cluster,node,gpus,platform,switch\n"
    + "".join(
        f"switch,w{n},4,{'new' if n > 3 else 'old'},{'sw2' if n > 3 else 'sw1'}\n"
        for n in range(1, 6)
    ),
    "faults.csv": """
        node,switch,started_at,ended_at,description,planned
        o1,,2026-03-01 12:00,2026-03-01 13:00,fan,
        o2,,2026-03-01 12:00,2026-03-01 13:00,fan,true
        ,sw1,2026-03-01 12:00,2026-03-01 13:00,switch reboot,
    """,
    "log.csv": """
        cluster,occurred_at,cause,job_id,node,recovered_at
        ,2026-03-01 05:58,NIC lost,derived,,
        ,2026-03-01 09:01,PSU,,l2,
        ,2026-03-01 11:00,NVLink,hung,,2026-03-01 12:30
        ,2026-03-01 15:00,SDC,ran_on,l4,
        ,2026-03-01 15:00,SDC,ran_on,l5,
        log,2026-03-01 20:01,DIMM,,,
        log,2026-03-01 20:05,fan,,,
        log,2026-04-01 00:00,fan,,,
    """,
    "sized.csv": """
        cluster,job_id,started_at,ended_at,state,gpus,nodes,workload,account
        sized,1,2026-03-01 00:00,2026-03-01 10:00,NODE_FAIL,8,z1,rl,red
        sized,2,2026-03-01 00:00,2026-03-01 20:00,NODE_FAIL,16,z[2-3],pretraining,red
        sized,3,2026-03-01 12:00,2026-03-02 12:00,NODE_FAIL,8,z1,,blue
        sized,4,2026-03-01 00:00,2026-03-01 01:00,COMPLETED,128,y[1-16],rl,blue
    """,
    "versions.csv": """
        cluster,node,component,version,installed_at
        sized,z1,driver,1.9,2026-02-01
        sized,z1,driver,1.10,2026-03-01 10:00
        sized,z2,driver,1.10,2026-03-01 05:00
        sized,z3,driver,1.9,2026-02-01
        sized,z1,vbios,A,2026-02-01
    """,
    "calm.csv": JOBS + "calm,1,2026-03-01,2026-03-02,COMPLETED,8,\n",
    "llama_job.csv": JOBS + f"llama_log,405b,{LLAMA_START},{LLAMA_END},COMPLETED,16384,",
    "llama_log.csv": (LLAMA_LOG, {"cluster": "llama_log"}),
    "llama_attempts.csv": JOBS
    + "".join(
        f"llama_attempts,405b,{start},{end},{'COMPLETED' if end == LLAMA_END else 'NODE_FAIL'},16384,\n"
        for start, end in zip([LLAMA_START, *LLAMA_STOPS], [*LLAMA_STOPS, LLAMA_END], strict=True)
    ),
    "llama_inventory.csv": "cluster,node,gpus\n"
    + "".join(f"llama_inventory,n{n},8\n" for n in range(2048)),
    "llama_log_again.csv": (
        LLAMA_LOG,
        {"cluster": "llama_inventory", "start_date": LLAMA_START.date()},
    ),
}


def figures(warehouse, cluster):
    (found,) = analytics.status(warehouse, Scope(cluster=cluster)).by_basis
    return found


def interruptions(warehouse, cluster, columns):
    query = f"select {columns} from fct_interruptions where cluster = ? and is_counted order by occurred_at, job_id"
    return values(warehouse, query, cluster)


@pytest.mark.parametrize("cluster", ["llama_log", "llama_attempts", "llama_inventory"])
def test_llama_3_from_plain_tables(warehouse, cluster):
    """419 interruptions in 54 days on 16,384 GPUs, as "The Llama 3 Herd of Models" reports."""
    found = cli("status", "--json", "--cluster", cluster, workspace=warehouse.workspace).json
    assert (found["interruptions"], found["gpu_hours"]) == (419, pytest.approx(16_384 * 54 * 24))
    assert (round(found["mtbi_gpu_hours"]), round(found["per_8k_per_day"], 2)) == (50_677, 3.88)
    assert found["availability"] is None


def test_bases_are_never_summed(warehouse):
    found = cli("status", "--json", "--to", "2025-01-01", workspace=warehouse.workspace).json
    assert (found["basis"], found["gpu_hours"], found["mtbi_gpu_hours"]) == ("mixed", None, None)
    assert {b["basis"]: b["interruptions"] for b in found["by_basis"]} == {
        "allocated": 838,
        "in_service": 419,
    }


def test_which_endings_are_interruptions(warehouse):
    found = dict(interruptions(warehouse, "endings", "job_id, failure_class"))
    assert found == {
        job: "unattributed" if "no_evidence" in job else "hbm"
        for job, (_, _, is_interruption) in ENDINGS.items()
        if is_interruption
    }
    assert figures(warehouse, "endings").unexplained_failures == 2


def test_attempts_and_their_gpu_hours(warehouse):
    query = "select job_id, attempt, state, node_count, gpu_hours from fct_job_attempts where cluster = 'hours' order by 1, 2"
    assert values(warehouse, query) == [
        ("1", 1, "NODE_FAIL", 2, 192),
        ("1", 2, "COMPLETED", 2, 16),
        ("2", 1, "RUNNING", 1, 16),
        ("cpu", 1, "NODE_FAIL", 1, 0),
        ("never", 1, "CANCELLED", 0, 0),
    ]
    query = "select day, basis, gpu_hours, interruptions from mart_reliability_daily where cluster = 'hours' order by 1"
    assert values(warehouse, query) == [
        (date(2026, 3, 1), "allocated", 96, 0),
        (date(2026, 3, 2), "allocated", 128, 1),
    ]


def test_a_failure_at_the_last_midnight_is_not_lost(warehouse):
    assert figures(warehouse, "midnight").mtbi_gpu_hours == 192


def test_a_fault_explains_the_attempt_that_held_the_node(warehouse):
    assert interruptions(warehouse, "holder", "job_id") == [("held",)]


def test_a_switch_fault_is_one_incident_and_a_stop_counts_once(warehouse):
    found = interruptions(warehouse, "switch", "job_id, failure_class, incident_id")
    assert [row[:2] for row in found] == [
        ("a", "network"),
        ("b", "network"),
        ("c", "unattributed"),
        ("d", "unattributed"),
    ]
    assert found[0][2] == found[1][2] != found[2][2] != found[3][2]


def test_an_interruption_joins_a_group_only_if_all_its_suspects_do(warehouse):
    groups = analytics.reliability_by(warehouse, "platform", Scope(cluster="switch"))
    assert {g.name: (g.interruptions, g.gpu_hours) for g in groups} == {
        "old": (2, pytest.approx(8 * (12 + 1 / 60) + 4 * (12 + 2 / 60) + 4)),
        "new": (1, 8 * 18 + 4),
        None: (1, None),
    }
    run = cli("status", "--by", "platform", "--cluster", "switch", workspace=warehouse.workspace)
    assert "1 interruption can't be tied to one platform" in run.stderr


@pytest.mark.parametrize(
    ("dimension", "expected"),
    [
        ("Job size", [("1-8", 2, 80 + 192), ("9-64", 1, 320), ("65-512", 0, 128)]),
        ("workload", [("pretraining", 1, 320), ("rl", 1, 80 + 128), (None, 1, 192)]),
        ("team", [("blue", 1, 192 + 128), ("red", 2, 80 + 320)]),
        # Job 1 stopped as its node was upgraded, and job 2 ran on both versions.
        ("firmware:Driver", [("1.10", 1, 192 + 120), ("1.9", 1, 80 + 160), (None, 1, 40 + 128)]),
    ],
)
def test_by_what_the_job_was_and_ran_on(warehouse, dimension, expected):
    groups = analytics.reliability_by(warehouse, dimension, Scope(cluster="sized"))
    assert [(g.name, g.interruptions, g.gpu_hours) for g in groups] == expected


@pytest.mark.parametrize("dimension", ["job_size", "workload", "firmware:driver", "firmware:vbios"])
@pytest.mark.parametrize("day", [None, date(2026, 3, 2)])
def test_groups_add_up_to_the_headline(warehouse, dimension, day):
    scope = Scope(from_day=day)
    whole = analytics.status(warehouse, scope).by_basis[0]
    groups = analytics.reliability_by(warehouse, dimension, scope)
    groups = [group for group in groups if group.basis == whole.basis == "allocated"]
    assert sum(g.interruptions for g in groups) == whole.interruptions > 0
    assert sum(g.gpu_hours or 0 for g in groups) == pytest.approx(whole.gpu_hours)


def test_by_firmware_shows_each_component_and_points_to_the_fair_comparison(warehouse):
    run = cli("status", "--by", "firmware", "--cluster", "sized", workspace=warehouse.workspace)
    assert all(label in run.stdout for label in ("driver 1.10", "vbios A", "vbios (unknown)"))
    assert "firmware compare" in run.stderr
    run = cli("status", "--by", "firmware:bmc", workspace=warehouse.workspace)
    assert (run.exit_code, run.errors) == (
        2,
        ["Error: There is no component bmc; there is driver, vbios."],
    )


def test_the_operators_log_joins_what_the_scheduler_saw(warehouse):
    assert interruptions(warehouse, "log", "job_id, failure_class, detected_by, recovery") == [
        ("derived", "network", "scheduler", "restart"),
        ("failed", "power", "log", "restart"),
        ("hung", "nvlink", "log", "restart"),
        ("ran_on", "sdc", "log", "rollback"),
        ("by_time", "host_memory", "scheduler", "restart"),
        (None, "cooling", "log", None),
    ]
    notes = analytics.status(warehouse, Scope(cluster="log")).notes
    assert [note.note for note in notes] == ["uncounted_interruptions"]


@pytest.mark.parametrize("count", [0, 1, 2.34, 7, 19.95, 20, 21, 400])
def test_intervals_are_the_exact_poisson_ones_where_nothing_is_bursty(warehouse, count):
    exact = (chi2.ppf(0.025, 2 * count) / 2 if count else 0, chi2.ppf(0.975, 2 * count + 2) / 2)
    query = "from count_limits(?, only_cluster := 'calm')"
    assert values(warehouse, query, count) == [pytest.approx(exact, rel=2e-3)]


def test_a_cluster_with_no_fault_records_says_so(warehouse):
    notes = analytics.status(warehouse, Scope(cluster="llama_attempts")).notes
    assert [note.note for note in notes] == ["no_fault_records"]


def test_an_availability_that_covers_only_some_clusters_says_so(warehouse):
    found = analytics.status(warehouse)
    (message,) = [note.message for note in found.notes if note.note == "partial_availability"]
    assert ("llama_attempts" in message, "llama_inventory" in message) == (True, False)
