"""Slurm's node records as faults and outages. One build, with a cluster per case."""

from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from random import Random

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import ROOT, built, reference_data, take, values, write

pytestmark = pytest.mark.slow

CASES = ROOT / "tests/cases/slurm"
EVENTS = "NodeName|TimeStart|TimeEnd|State|Reason\n"
SINFO = "NODELIST|STATE|TIMESTAMP|REASON\n"
JOBS = "job_id,started_at,ended_at,state,gpus,nodes\n"
EXPORTED_AT = datetime(2026, 12, 25, 4, 3, 29, tzinfo=UTC)
LAB_EVENTS = ("events.psv", "events_format.psv", "events_epoch.psv", "events_fixed.txt")
LAB_SNAPSHOTS = (
    "scontrol_nodes.txt",
    "scontrol_nodes_oneline.txt",
    "sinfo_R.txt",
    "sinfo_nodes.psv",
)
LAB_MIXES = {
    "lab": ("sacct.psv", "events.psv"),
    "all": ("sacct.psv", *LAB_EVENTS, "slurmctld.log", *LAB_SNAPSHOTS),
    "rev": (*LAB_SNAPSHOTS[::-1], "slurmctld.log", *LAB_EVENTS[::-1], "sacct.psv"),
    "log": ("sacct.psv", "slurmctld.log", "sinfo_R.txt"),
    "cut": ("events_fixed.txt", "slurmctld.log", "scontrol_nodes.txt"),
    "raw": ("slurmctld.log",),
    "now": LAB_SNAPSHOTS,
}
# From TRUTH.md.
LAB_OUTAGES = [
    ("gb01", "04:02:38", None, False),
    ("gb02", "04:01:59", "04:02:19", False),
    ("gb05", "04:02:43", "04:03:07", False),
    ("gb06", "04:02:06", "04:02:18", False),
    ("gb08", "04:03:01", "04:03:19", True),
]
LAB_FAULTS = [
    ("gb01", "hbm", "GPU Xid 48: double bit ECC error"),
    ("gb02", "gpu", "GPU Xid 79: GPU has fallen off the bus"),
    ("gb05", "nvlink", "NHC: check_nvlink: link 3 down on GPU 1"),
    ("gb06", "unattributed", "Not responding"),
]
REASONS = {
    "Low RealMemory (reported:1000 < 100.00% of configured:2000)": "host_memory",
    "Low socket*core*thread count": "host",
    "Kill task failed (JobId=7 StepId=0)": "software",
    "Prolog error": "software",
    "batch job complete failure": "software",
    "ResumeTimeout reached": "host",
    "Node unexpectedly rebooted": "host",
    "Reboot ASAP : reboot timed out": "host",
    "gres/gpu count reported lower than configured (7 < 8)": "gpu",
    "NHC: check_hw_physmem: Actual RAM size less than minimum": "host_memory",
    "NHC: check_hw_ib: No IB port is ACTIVE": "network",
    "NHC: check_fs_mount: /scratch not mounted": "storage",
    "dcgmi diag failed": "gpu",
    "Reboot ASAP": None,
}


def at(hour, day=1):
    return datetime(2026, 3, day, hour, tzinfo=UTC)


def stamped(text):
    """`@10` is ten o'clock on 1 March 2026."""
    return text.replace("@", "2026-03-01T")


def log(*lines):
    return "".join(f"[@{time}:00.250] update_node: node {rest}\n" for time, rest in lines)


# Cluster → its files, each with the options that it is read with.
INVENTED = {
    "repair": [
        EVENTS + "n1|@10:00:00|@11:00:00|DOWN*|Not responding\n"
        "n1|@11:00:00|@12:00:00|DRAIN|maintenance\nn1|@12:00:00|@13:00:00|DRAIN|bad DIMM\n"
        "n1|@13:00:01|@14:00:00|DRAIN|fan\n"
    ],
    "work": [
        EVENTS + "n1|@10:00:00|@11:00:00|DRAIN|maintenance\n"
        "n1|@11:00:00|@12:00:00|DOWN*|Not responding\n"
        "n2|@10:00:00|@11:00:00|DRAIN|maintenance\nn2|@11:00:00|@12:00:00|DRAIN|bad DIMM\n"
        "n3|@10:00:00|@11:00:00|DRAIN$|Xid 79\n"
    ],
    "cloud": [
        (
            EVENTS + "n1|@10:00:00|@11:00:00|IDLE~|Powered down\n"
            "n2|@10:00:00|@11:00:00|DOWN~|ResumeTimeout reached\n",
            {"nodes": 2, "gpus_per_node": 8},
        )
    ],
    "closed": [
        EVENTS + "n1|@10:00:00|@11:00:00|DRAIN|fan\nn3|@15:00:00|@16:00:00|DOWN|bad DIMM\n",
        EVENTS + "".join(f"n{n}|@10:00:00|Unknown|DRAIN|fan\n" for n in range(1, 7)),
        (SINFO + "n2|idle|Unknown|none\n", {"as_of": at(12)}),
        (SINFO + "n5|idle|Unknown|none\n", {"as_of": at(9)}),
        log(("13:00", "n4 state set to IDLE"), ("13:00", "n6 returned to service")),
    ],
    "draining": [
        log(
            ("10:00", "n1 state set to DRAINING"),
            ("10:00", "n2 state set to DRAINING"),
            ("10:00", "n3 state set to DRAINING"),
            ("10:30", "n3 state set to ALLOCATED"),
        ),
        JOBS + "1,@09:00:00,,RUNNING,8,n1\n2,@09:00:00,@11:00:00,COMPLETED,8,n2\n"
        "3,@09:00:00,@11:00:00,COMPLETED,8,n3\n",
    ],
    "reused": [
        EVENTS + "n1|@10:00:00|Unknown|DOWN|fan\n",
        JOBS + "1,@09:00:00,@10:00:00,NODE_FAIL,8,n1\n2,@12:00:00,@13:00:00,COMPLETED,8,n1\n"
        "3,@14:00:00,@15:00:00,COMPLETED,8,n1\n",
    ],
    "endings": [
        EVENTS + "n1|@10:00:00|@11:00:00|DRAIN|fan\nn2|@10:00:00|@11:00:00|DOWN|fan\n"
        "n3|@10:00:00|@11:00:00|DRAIN|fan\n",
        JOBS + "1,@09:00:00,@10:00:00,TIMEOUT,8,n1\n2,@09:00:00,@10:00:00,CANCELLED,8,n2\n"
        "3,@09:00:00,@10:00:00,FAILED,8,n3\n",
    ],
    "ticket": [
        "node,started_at,ended_at,description\nn1,@10:30:00,@12:00:00,bad DIMM\n"
        "n2,@10:00:00,@12:00:00,bad DIMM\n",
        EVENTS + "n1|@10:00:00|@13:00:00|DRAIN|ticket 5\nn1|@15:00:00|@16:00:00|DRAIN|fan\n",
        (SINFO + "n2|drained|@10:05:00|ticket 6\n", {"as_of": at(11)}),
    ],
    "late": [
        "node,started_at,ended_at,description\nn1,@10:30:00,@20:00:00,bad DIMM\n"
        "n2,@10:00:00,,bad DIMM\nn3,@10:00:00,@14:00:00,bad DIMM\n",
        EVENTS + "n1|@10:00:00|@13:00:00|DRAIN|ticket 5\nn1|@15:00:00|@16:00:00|DRAIN|fan\n"
        "n2|@10:00:00|@11:00:00|DRAIN|ticket 6\nn3|@10:00:00|@11:00:00|DRAIN|ticket 7\n",
        JOBS + "1,@13:30:00,@14:00:00,COMPLETED,16,n[1-2]\n2,@15:00:00,@16:00:00,COMPLETED,8,n3\n",
    ],
    "rack": [
        "node,gpus,rack\nn1,8,r1\nn2,8,r1\n",
        "rack,started_at,ended_at,description\nr1,@10:00:00,@11:00:00,PDU tripped\n",
        EVENTS + "n1|@10:05:00|@12:00:00|DOWN*|Not responding\n",
    ],
    "old": [
        "node,gpus\nn1,8\nn2,8\nn3,8\n",
        EVENTS + "n1|@10:00:00|@16:00:00|DOWN|fan\nn3|2025-06-01T00:00:00|Unknown|DOWN|fan\n",
        (SINFO + "n2|down|2025-01-01T00:00:00|fan\n", {"as_of": at(12, day=20)}),
    ],
    "stated": [
        "node,gpus\nn1,8\n",
        (
            EVENTS + "n1|@10:00:00|@16:00:00|DOWN|fan\n",
            {"start_date": date(2026, 2, 25), "as_of": at(0, day=5)},
        ),
    ],
    "zones": [
        EVENTS + "n1|@10:00:00|@11:00:00|DOWN|fan\n",
        log(("15:00", "n1 reason set to: fan"), ("15:00", "n1 state set to DOWN")),
    ],
    "reasons": [
        EVENTS + "".join(f"n{n}|@10:00:00|@11:00:00|DRAIN|{r}\n" for n, r in enumerate(REASONS))
    ],
    "layout": [
        ("BlockName=gone Nodes=n[1-4]\n", {"as_of": at(1)}),
        ("BlockName=z Nodes=n[1,3]\nBlockName=a Nodes=n[2,4]\nBlockSizes=2,4\n", {"as_of": at(2)}),
        "SwitchName=leaf Nodes=n[1-4]\nSwitchName=top Switches=leaf\n",
    ],
    "parts": [
        "node,part,repaired_at,serial_out,released_at\nN1,GPU,@10:00:00,007,@12:00:00\n"
        "n1,gpu,@10:00:00,008,\n",
        "node,part,repaired_at\nn1,gpu,@10:00:00\nn1,psu,@10:00:00\n",
        "unit,duration,failed\na,3 d,yes\nb,2 d,no\nc,1 d,yes\nc,5 d,no\nc,5 d,no\n",
        "unit,duration,failed\na,2 d,no\nb,1 d,no\n",
        ("unit,started_at,ended_at,failed\nd,@00:00:00,,no\n", {"as_of": at(0, day=8)}),
    ],
}


def ingest_invented(workspace, folder):
    for cluster, files in INVENTED.items():
        batches = {}
        for number, file in enumerate(files):
            text, options = (file, {}) if isinstance(file, str) else file
            path = write(folder / cluster / f"{number}.txt", stamped(text))
            batches.setdefault(tuple(options.items()), []).append(path)
        for options, paths in batches.items():
            take(workspace, *paths, cluster=cluster, **dict(options))


def random_outages():
    """Node, and the minutes of 1 March at which each of its outages began, changed and ended."""
    random = Random(7)
    for node in range(60):
        minutes = sorted(random.sample(range(10, 1400, 10), 12))
        while len(minutes) > 1:
            size = random.randint(2, 4)
            yield f"n{node:02}", minutes[:size]
            minutes = minutes[size:]


def ingest_random(workspace, folder):
    """Those outages as a log, and as exports and snapshots taken at several times, shuffled."""

    def time(minute):
        return at(0) + timedelta(minutes=minute)

    def spelled(minute):
        return f"{time(minute):%Y-%m-%dT%H:%M:%S}"

    outages = list(random_outages())
    rows = [(node, *span) for node, minutes in outages for span in pairwise(minutes)]
    changes = [(start, node, "DOWN") for node, start, _ in rows]
    changes += [(minutes[-1], node, "IDLE") for node, minutes in outages]
    line = "[{}.400] update_node: node {} state set to {}\n"
    files = [(1435, "".join(line.format(spelled(m), *rest) for m, *rest in sorted(changes)))]
    for since, now in ((0, 305), (205, 705), (605, 1005)):
        listed = (
            f"{node}|{spelled(start)}|{spelled(end) if end < now else 'Unknown'}|DOWN|fan\n"
            for node, start, end in rows
            if start < now and end > since
        )
        out = {node: f"down|{spelled(start)}|fan" for node, start, end in rows if start < now < end}
        seen = (f"n{n:02}|{out.get(f'n{n:02}', 'idle|Unknown|none')}\n" for n in range(60))
        files += [(now, EVENTS + "".join(listed)), (now, SINFO + "".join(seen))]
    Random(7).shuffle(files)
    for number, (now, text) in enumerate(files):
        take(workspace, write(folder / f"random{number}", text), cluster="random", as_of=time(now))


def ingest_lab(workspace, folder, lab):
    for cluster, names in LAB_MIXES.items():
        # Each cluster's name is as long as `lab`, so columns of fixed width stay in line.
        texts = {name: (lab / name).read_text().replace("lab", cluster) for name in names}
        (folder / cluster).mkdir()
        for name, text in texts.items():
            (folder / cluster / name).write_text(text)
        paths = [folder / cluster / name for name in names]
        take(workspace, *paths, cluster=cluster, as_of=EXPORTED_AT)


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slurm_nodes")
    workspace = Workspace(folder / "workspace")
    ingest_invented(workspace, folder)
    ingest_random(workspace, folder)
    take(workspace, CASES / "sacctmgr_events.psv")
    for name in ("node_gres_and_reason.txt", "node_json_state_flags.json"):
        take(workspace, CASES / name, cluster=name.split("_")[1], as_of=at(0))
    take(workspace, CASES / "sinfo_state_suffixes.psv", cluster="suffixes", as_of=at(0))
    take(
        workspace,
        write(folder / "events", stamped(f"Cluster|{EVENTS}home|h1|@10:00:00|@11:00:00|DOWN|fan")),
        write(folder / "sinfo", "NODELIST|STATE|GRES\nh[1-4]|idle|gpu:8\n"),
    )
    if (data := ROOT.parent / "shared/data").exists():
        ingest_lab(workspace, folder, data / "slurm/lab")
        mapped = {"unit": "SN", "duration": "years", "failed": "dead"}
        titan = data / "titan/gc_summary_loc.csv"
        take(workspace, titan, format="lifetimes", time_unit="years", map=mapped)
    return built(workspace)


@pytest.fixture
def lab(warehouse):
    reference_data("slurm/lab")
    return warehouse


def outages(warehouse, cluster, clock="%H:%M"):
    return values(
        warehouse,
        f"select node, strftime(started_at, '{clock}'), strftime(ended_at, '{clock}'), planned "
        "from fct_node_outages where cluster = ? order by 1, 2",
        cluster,
    )


def faults(warehouse, cluster, columns="node, strftime(started_at, '%H:%M'), failure_class"):
    query = f"select {columns} from fct_faults where cluster = ? order by all"
    return values(warehouse, query, cluster)


def of_cluster(warehouse, cluster, columns, table):
    query = f"select {columns} from {table} where cluster = ? order by all"
    return values(warehouse, query, cluster)


def notes(warehouse, cluster):
    return {note for (note,) in of_cluster(warehouse, cluster, "note", "mart_data_notes")}


@pytest.mark.parametrize("cluster", ["lab", "all", "rev", "log", "cut"])
def test_any_mix_of_the_labs_files_gives_its_true_outages_and_faults(lab, cluster):
    assert outages(lab, cluster, "%H:%M:%S") == LAB_OUTAGES
    assert faults(lab, cluster, "node, failure_class, description") == LAB_FAULTS
    assert "estimated_outages" not in notes(lab, cluster)


@pytest.mark.parametrize("cluster", ["lab", "all", "rev", "log"])
def test_the_labs_four_interruptions_are_found_and_no_others(lab, cluster):
    columns = "job_id, attempt, node, failure_class, is_counted"
    assert of_cluster(lab, cluster, columns, "fct_interruptions") == [
        ("1002", 1, "gb06", "unattributed", True),
        ("1006", 1, "gb02", "gpu", True),
        ("1014", 1, "gb01", "hbm", True),
        ("1015", 1, "gb05", "nvlink", True),
    ]


def test_the_log_alone_dates_a_drain_from_its_order_and_says_so(lab):
    expected = [*LAB_OUTAGES[:2], ("gb05", "04:02:39", "04:03:07", False), *LAB_OUTAGES[3:]]
    assert outages(lab, "raw", "%H:%M:%S") == expected
    assert "estimated_outages" in notes(lab, "raw")


def test_the_log_names_the_node_that_stopped_each_job(lab):
    assert of_cluster(lab, "all", "job_id, node, action", "fct_job_kills") == [
        ("1002", "gb06", "requeued"),
        ("1006", "gb02", "requeued"),
        ("1014", "gb01", "killed"),
    ]


@pytest.mark.parametrize("cluster", ["all", "rev", "now", "cut"])
def test_the_lab_was_last_seen_with_32_gpus_and_one_node_down(lab, cluster):
    states = of_cluster(lab, cluster, "node, is_available, reason", "dim_node_states")
    assert states == [
        ("gb01", False, "GPU Xid 48: double bit ECC error"),
        *((f"gb0{n}", True, None) for n in range(2, 9)),
    ]
    assert of_cluster(lab, cluster, "sum(gpus)", "dim_nodes") == [(32,)]


def test_snapshots_alone_give_one_open_fault_and_no_rates(lab):
    assert outages(lab, "now", "%H:%M:%S") == LAB_OUTAGES[:1]
    assert faults(lab, "now", "node, failure_class, description") == LAB_FAULTS[:1]
    columns = "basis, observed_from, has_availability"
    assert of_cluster(lab, "now", columns, "dim_clusters") == [(None, None, False)]
    assert "only_node_snapshots" in notes(lab, "now")


def test_random_outages_come_out_once_each_from_overlapping_sources(warehouse):
    def clock(minute):
        return f"{minute // 60:02}:{minute % 60:02}:00"

    expected = [(node, clock(minutes[0]), clock(minutes[-1])) for node, minutes in random_outages()]
    assert [outage[:3] for outage in outages(warehouse, "random", "%X")] == expected
    columns = "node, strftime(started_at, '%X'), strftime(ended_at, '%X')"
    assert faults(warehouse, "random", columns) == expected


def test_the_case_of_events_has_two_outages(warehouse):
    assert outages(warehouse, "demo") == [
        ("g01", "10:00", "14:00", False),
        ("g02", "12:00", None, True),
    ]
    assert faults(warehouse, "demo", "description") == [("swap GPU 3 | ticket 77",)]


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        ("gres", [(False, "drained"), (False, "down")]),
        ("json", [(False, "drained"), (True, "idle")]),
        (
            "suffixes",
            [(False, "not_responding"), (True, "in_use"), (False, "down"), (False, "draining")],
        ),
    ],
)
def test_the_cases_of_snapshots_have_their_states(warehouse, cluster, expected):
    states = of_cluster(warehouse, cluster, "node, is_available, condition", "dim_node_states")
    assert [state[1:] for state in states] == expected


def test_a_node_that_is_silent_or_still_draining_is_not_yet_down(warehouse):
    assert outages(warehouse, "suffixes") == [("g03", "10:05", None, False)]


def test_a_drain_begins_when_its_job_leaves(warehouse):
    assert outages(warehouse, "draining") == [("n2", "11:00", None, False)]


def test_touching_rows_are_one_fault_of_the_first_informative_class(warehouse):
    assert faults(warehouse, "repair") == [
        ("n1", "10:00", "host_memory"),
        ("n1", "13:00", "cooling"),
    ]


def test_maintenance_is_a_fault_only_from_a_reason_that_names_hardware(warehouse):
    assert faults(warehouse, "work") == [("n2", "11:00", "host_memory"), ("n3", "10:00", "gpu")]
    assert outages(warehouse, "work") == [
        ("n1", "10:00", "12:00", True),
        ("n2", "10:00", "12:00", False),
        ("n3", "10:00", "11:00", False),
    ]


def test_a_power_down_is_no_outage_but_a_failure_to_resume_is(warehouse):
    assert outages(warehouse, "cloud") == [("n2", "10:00", "11:00", False)]
    assert "powered_down_nodes" in notes(warehouse, "cloud")


def test_an_open_event_closes_when_the_node_is_first_seen_back(warehouse):
    assert [outage[:3] for outage in outages(warehouse, "closed")] == [
        ("n1", "10:00", "11:00"),
        ("n2", "10:00", "12:00"),
        ("n3", "10:00", "14:59"),
        ("n3", "15:00", "16:00"),
        ("n4", "10:00", "13:00"),
        ("n5", "10:00", None),
        ("n6", "10:00", None),
    ]
    states = of_cluster(warehouse, "closed", "node, is_available", "dim_node_states")
    assert [node for node, is_available in states if not is_available] == ["n5", "n6"]


def test_a_job_that_starts_on_a_node_closes_its_open_event(warehouse):
    assert outages(warehouse, "reused") == [("n1", "10:00", "12:00", False)]
    assert "estimated_outages" in notes(warehouse, "reused")


def test_a_drain_explains_a_failure_and_a_down_explains_any_ending(warehouse):
    assert of_cluster(warehouse, "endings", "job_id", "fct_interruptions") == [("2",), ("3",)]


def test_a_drain_that_overlaps_a_listed_fault_is_that_fault(warehouse):
    assert faults(warehouse, "ticket") == [
        ("n1", "10:00", "host_memory"),
        ("n1", "15:00", "cooling"),
        ("n2", "10:00", "host_memory"),
    ]
    assert outages(warehouse, "ticket") == [
        ("n1", "10:00", "13:00", False),
        ("n1", "15:00", "16:00", False),
        ("n2", "10:00", "12:00", False),
    ]


def test_a_ticket_that_is_closed_late_ends_with_its_drain_once_the_node_works_again(warehouse):
    assert faults(warehouse, "late", "node, failure_class")[:2] == [
        ("n1", "cooling"),
        ("n1", "host_memory"),
    ]
    assert outages(warehouse, "late") == [
        ("n1", "10:00", "13:00", False),
        ("n1", "15:00", "16:00", False),
        ("n2", "10:00", "11:00", False),
        ("n3", "10:00", "14:00", False),
    ]


def test_a_node_that_its_rack_took_down_has_no_fault_of_its_own(warehouse):
    assert faults(warehouse, "rack") == [(None, "10:00", "power")]
    assert outages(warehouse, "rack") == [
        ("n1", "10:00", "12:00", False),
        ("n2", "10:00", "11:00", False),
    ]


def test_nodes_long_down_lower_availability_and_do_not_stretch_the_window(warehouse):
    columns = "day, gpu_hours, interruptions"
    # Of three nodes only n1 served, for 18 hours with 8 GPUs.
    assert of_cluster(warehouse, "old", columns, "mart_reliability_daily") == [
        (date(2026, 3, 1), 144, 1)
    ]


def test_a_log_in_another_zone_than_the_events_is_noticed(warehouse):
    query = "select cluster from mart_data_notes where note = 'node_records_in_two_zones'"
    assert values(warehouse, query) == [("zones",)]


def test_options_state_the_window_of_an_export(warehouse):
    assert of_cluster(warehouse, "stated", "observed_from, observed_to", "dim_clusters") == [
        (date(2026, 2, 25), date(2026, 3, 5))
    ]


def test_healthy_nodes_join_the_cluster_of_the_others_in_their_snapshot(warehouse):
    assert of_cluster(warehouse, "home", "count(*), sum(gpus)", "dim_nodes") == [(4, 32)]


def test_slurms_own_and_health_checks_reasons_are_classed(warehouse):
    classed = dict(faults(warehouse, "reasons", "description, failure_class"))
    assert {reason: classed.get(reason) for reason in REASONS} == REASONS


def test_the_newest_topology_is_published_in_file_order(warehouse):
    columns = "kind, position, name, block_sizes, coalesce(node, child_switch)"
    assert of_cluster(warehouse, "layout", columns, "dim_topology") == [
        ("block", 1, "z", "2,4", "n1"),
        ("block", 1, "z", "2,4", "n3"),
        ("block", 2, "a", "2,4", "n2"),
        ("block", 2, "a", "2,4", "n4"),
        *(("switch", 1, "leaf", None, f"n{n}") for n in range(1, 5)),
        ("switch", 2, "top", None, "leaf"),
    ]
    domains = of_cluster(warehouse, "layout", "node, domain", "dim_nodes")
    assert domains == [("n1", "z"), ("n2", "a"), ("n3", "z"), ("n4", "a")]


def test_a_repair_in_two_files_counts_once(warehouse):
    columns = "node, part, serial_out, hour(released_at)"
    assert of_cluster(warehouse, "parts", columns, "fct_repairs") == [
        ("n1", "gpu", "007", 12),
        ("n1", "gpu", "008", None),
        ("n1", "psu", None, None),
    ]


def test_a_lifetime_is_kept_in_its_furthest_state(warehouse):
    assert of_cluster(warehouse, "parts", "unit, duration_s / 86400, failed", "fct_lifetimes") == [
        ("a", 3, True),
        ("b", 2, False),
        ("c", 1, True),
        ("c", 5, False),
        ("d", 7, False),
    ]


def test_titan_has_its_published_totals(warehouse):
    reference_data("titan/gc_summary_loc.csv")
    totals = "count(distinct unit), round(sum(duration_s) / 86400 / 365.25), count_if(failed)"
    assert of_cluster(warehouse, "default", totals, "fct_lifetimes") == [(30_207, 100_889, 5_089)]
    assert values(
        warehouse,
        "select unit, value from fct_lifetimes join dim_lifetime_attributes using (lifetime_id) "
        "where attribute = 'batch' and unit like '0320117100060'",
    ) == [("0320117100060", "new")]
