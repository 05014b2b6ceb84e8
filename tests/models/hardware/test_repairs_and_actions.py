"""Hand-worked fleets, one cluster each, observed through March and April 2026."""

import shlex
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import Action, actions
from fleetgauge.analytics.actions.scontrol import scontrol_line
from fleetgauge.analytics.hardware.offenders import find_offenders, repeat_offenders
from fleetgauge.analytics.hardware.repairs import repairs
from tests.support import cli, values

WINDOW = {"start_date": date(2026, 3, 1), "as_of": datetime(2026, 5, 1, tzinfo=UTC)}
SIZES = {"shop": 6, "lemons": 200, "healthy": 50, "logs": 3, "few": 10}
LEMONS = {"bad": (4, 30), "cured": (3, 20), "mended": (4, 30), "hopeless": (4, 30)}
XID = (
    "kernel: NVRM: Xid (PCI:0000:18:00): 119, pid=1, name=python, Timeout waiting for RPC from GSP"
)
FILES = {
    "inventory.csv": "cluster,node,gpus,manufacturer,in_service_from\n"
    + "".join(f"{c},{c}{n},8,a,2025-01-01\n" for c, size in SIZES.items() for n in range(size))
    + "".join(f"lemons,{name},8,a,2025-01-01\n" for name in LEMONS)
    + "".join(f"lemons,frail{n},8,b,2025-01-01\n" for n in range(3)),
    "racks.csv": "cluster,node,gpus,rack\n"
    + "".join(f"racks,t{n},4,r{n // 4}\n" for n in range(8))
    + "".join(f"sizes,g{n},{8 if n < 2 else 1},\n" for n in range(200)),
    "rack-faults.csv": (
        "cluster,node,started_at,ended_at,failure_class,planned\n"
        "racks,t0,2026-03-02 01:00,2026-03-02 05:00,gpu,no\n"
        + "".join(f"racks,t{n},2026-03-04 01:00,2026-03-04 05:00,nvswitch,no\n" for n in range(4))
        + "".join(f"racks,t4,2026-03-10 01:0{n},2026-03-10 01:0{n},gpu,no\n" for n in range(3))
        + "racks,t5,2026-03-10 01:00,2026-03-10 02:00,gpu,no\n"
        "racks,t6,2026-03-20 00:00,2026-03-20 12:00,,yes\n"
        "racks,t6,2026-03-20 10:00,2026-03-20 15:00,gpu,no\n"
        + "".join(
            f"sizes,g{n},2026-03-1{day},2026-03-1{day},gpu,no\n" for n in (0, 1) for day in range(4)
        ),
        WINDOW,
    ),
    "faults.csv": (
        """cluster,node,started_at,ended_at,failure_class
shop,shop0,2026-03-02 00:00,2026-03-03 06:00,hbm
shop,shop0,2026-03-10 06:00,2026-03-10 16:00,hbm
shop,shop1,2026-03-05 12:00,2026-03-06 08:00,gpu
shop,shop2,2026-04-26 00:00,2026-04-26 01:00,gpu
shop,shop3,2026-04-21 00:00,,gpu
shop,shop4,2026-04-30 00:00,,gpu
healthy,healthy1,2026-03-02,2026-03-03,gpu
healthy,healthy2,2026-04-29,2026-04-30,hbm
"""
        + "".join(
            f"lemons,{name},2026-0{month}-{last - back} 01:00,2026-0{month}-{last - back} 05:00,gpu\n"
            for name, (month, last) in (LEMONS | {f"frail{n}": (4, 30) for n in range(3)}).items()
            for back in range(0, 10, 2)
        ),
        WINDOW,
    ),
    "repairs.csv": """
        cluster,node,part,repaired_at,validated_at,released_at
        shop,shop0,gpu,2026-03-03 00:01,2026-03-03 04:01,
        shop,shop1,gpu,2026-03-05,,
        shop,shop3,gpu,2026-04-25 10:00,2026-04-25 12:00,
        shop,shop4,gpu,2026-04-30 10:00,,
        shop,shop5,fan,2026-03-20 10:00,2026-03-20 15:00,2026-03-20 12:00
        racks,t1,cable,2026-03-04 03:00,,
        lemons,mended,gpu,2026-04-30 03:00,,
        lemons,hopeless,gpu,2026-04-22 03:00,,
        lemons,hopeless,gpu,2026-04-24 03:00,,
        lemons,hopeless,gpu,2026-04-26 03:00,,
    """,
    "jobs.csv": """
        cluster,job_id,started_at,ended_at,state,gpus,nodes
        shop,1,2026-03-01 01:00,2026-03-01 02:00,COMPLETED,8,shop0
        shop,2,2026-03-05 20:00,2026-03-05 21:00,COMPLETED,8,shop1
        shop,3,2026-04-30 20:00,2026-04-30 21:00,COMPLETED,8,shop0
        logs,1,2026-04-30 14:00,2026-04-30 18:00,COMPLETED,8,logs1
    """,
    "few0.log": (f"2026-03-02T10:00:00+00:00 few0 {XID}\n", {"cluster": "few"}),
    "few1.log": (
        """
        2026-03-01T10:00:00+00:00 few1 kernel: eth0: link is up
        2026-04-30T10:00:00+00:00 few1 kernel: eth0: link is up
        """,
        {"cluster": "few"},
    ),
    "kern.log": (
        f"""
        2026-04-20T10:00:00+00:00 logs2 {XID}
        2026-04-30T10:00:00+00:00 logs0 {XID}
        2026-04-30T12:00:00+00:00 logs1 {XID}
        2026-04-30T23:00:00+00:00 logs0 kernel: eth0: link is up
        """,
        {"cluster": "logs"},
    ),
}


def test_each_cycle_has_its_phases_checks_and_outcome(warehouse):
    assert values(
        warehouse,
        "select node, round(repair_hours), validation_hours, round(release_hours), total_hours, "
        "was_validated, was_quarantined, failed_again from fct_repair_cycles "
        "where cluster = 'shop' order by node, started_at",
    ) == [
        ("shop0", 24, 4, 2, 30, True, True, True),  # Again after exactly 7 days.
        ("shop0", None, None, None, 10, None, True, False),
        ("shop1", None, None, None, 20, False, False, False),  # The sheet gives only the day.
        ("shop2", None, None, None, 1, None, True, None),  # Too late to be followed.
        ("shop3", 106, 2, None, 240, None, None, None),
        ("shop4", 10, None, None, 24, None, None, None),
        ("shop5", None, 5, None, None, False, True, False),  # Released before it was validated.
    ]


def test_a_fault_that_a_rack_shared_is_no_nodes_own(warehouse):
    assert values(
        warehouse,
        "select node, is_own_fault, total_hours, failed_again from fct_repair_cycles "
        "where cluster = 'racks' order by node, started_at",
    ) == [
        ("t0", True, 4, False),  # Its whole rack went down two days later.
        ("t1", False, 4, False),  # Only this one of the four was repaired.
        ("t4", True, 0, False),  # It flapped three times.
        ("t5", True, 1, False),  # Three faults of one neighbour are not three neighbours.
        ("t6", True, 5, False),  # Timed from the fault, and not from the planned work before it.
    ]


def test_repairs_and_offenders_count_the_same_faults(warehouse):
    counts = (
        "select cluster, node, count(*) from fct_repair_cycles where is_own_fault group by all",
        "select cluster, node, faults from node_fault_scores() where faults > 0",
    )
    of_repairs, of_offenders = (sorted(values(warehouse, query)) for query in counts)
    assert of_repairs == of_offenders != []


def test_a_node_is_not_blamed_for_having_more_gpus(warehouse):
    found = repeat_offenders(warehouse, Scope(cluster="sizes"))
    assert (found.faults, found.offenders) == (8, [])


def test_a_repair_holds_only_as_far_as_its_own_node_was_watched(warehouse):
    query = "select failed_again from fct_repair_cycles where node = 'few0'"
    assert values(warehouse, query) == [(None,)]


def test_open_repairs_lengthen_the_quantiles_without_ending(warehouse):
    found = repairs(warehouse, Scope(cluster="shop"))
    total = found.phases[-1]
    # 1, 10, 20, 24+, 30, 240+: the curve falls to 5/6, 4/6, 3/6 and then 1/4.
    assert (total.finished, total.still_open, total.median_hours, total.p90_hours) == (
        4,
        2,
        20,
        None,
    )
    assert (found.failed_again.count, found.failed_again.of) == (1, 4)


def test_offenders_are_judged_against_their_own_kind(warehouse):
    found = repeat_offenders(warehouse, Scope(cluster="lemons"))
    assert sorted(each.node for each in found.offenders) == sorted(LEMONS)
    # Its share of 5 faults in March and 15 in April, by days in service.
    down = 5 * 4 / 24
    expected = 5 * 31 / (204 * 31 - down) + 15 * (30 - down) / (204 * 30 - 3 * down)
    bad = next(each for each in found.offenders if each.node == "bad")
    assert (bad.faults, bad.expected_faults) == (5, pytest.approx(expected))


@pytest.mark.parametrize("period", [(None, None), ("2026-03-12", "2026-04-26")])
def test_expected_faults_add_up_to_those_seen(warehouse, period):
    ((seen, expected),) = values(
        warehouse, "select sum(faults), sum(expected_faults) from node_fault_scores(?, ?)", *period
    )
    assert expected == pytest.approx(seen)
    assert seen > 10


def test_the_list_of_actions(warehouse):
    found = actions(warehouse)
    assert [(each.node, each.action, each.is_urgent) for each in found] == [
        ("logs0", "reset", True),
        ("shop3", "release", False),
        ("bad", "drain", False),
        ("hopeless", "retire", False),
    ]
    assert found[1].gain_gpu_hours == 8 * 24 * 30
    assert found[0].evidence[0].endswith("kern.log:2)")


def test_a_healthy_fleet_gets_an_empty_list_and_hears_what_was_not_looked_at(warehouse):
    run = cli("actions", "--cluster", "healthy", "--json", workspace=warehouse.workspace)
    assert (run.exit_code, run.json) == (0, [])
    assert "Without kernel logs for healthy" in run.stderr
    assert cli("actions", "--cluster", "helthy", workspace=warehouse.workspace).exit_code == 2


def test_the_commands_lead_with_the_answer(warehouse):
    def lines(*arguments):
        return cli(*arguments, workspace=warehouse.workspace).stdout.splitlines()

    assert lines("actions")[0] == "Act on 4 nodes: reset 1, release 1, drain 1, retire 1."
    assert lines("actions", "--scontrol", "--cluster", "shop") == [
        "scontrol --clusters=shop update NodeName=shop3 State=RESUME"
    ]
    assert lines("hardware", "offenders")[0].startswith("4 repeat offenders among")
    assert lines("hardware", "repairs", "--cluster", "shop")[0].startswith("25% (1% to 81%) of 4")


@given(node=st.text("aA1lL[]-,;$ '/\n", min_size=1, max_size=4), reason=st.text(max_size=20))
def test_a_line_names_one_node_and_keeps_its_reason_as_text(node, reason):
    line = scontrol_line(Action("c", node, "drain", reason, ()), is_out=False, names_cluster=False)
    if node.isalnum() and node.lower() != "all":
        words = [f"NodeName={node}", "State=DRAIN", f"Reason=fleetgauge: drain: {reason}"]
        assert shlex.split(line) == ["scontrol", "update", *words]
    elif set(node) & set("[],;$ '/\n") or node.lower() == "all":
        assert line is None


def test_few_flags_are_false_whatever_the_exposure():
    chance, false, flagged = np.random.default_rng(3), 0, 0
    for _ in range(20):
        expected = chance.uniform(0.05, 2, 2000)
        faults = chance.poisson(expected * np.where(np.arange(2000) < 20, 12, 1))
        scores = pd.DataFrame({"node": range(2000), "faults": faults, "expected_faults": expected})
        scores = scores.assign(
            cluster="c", days_in_service=90, last_fault_at=pd.Timestamp(0), failure_classes="g"
        )
        nodes = [each.node for each in find_offenders(scores, 0.05).offenders]
        false, flagged = false + sum(node >= 20 for node in nodes), flagged + len(nodes)
    assert flagged > 200
    assert false / flagged <= 0.05
