"""The simulator's files against each other and its truth, read with pandas and ClusterShell."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from fleetgauge.data_samples.simulator import simulate
from tests.data_samples.reading import (
    ATTEMPT,
    DAY,
    HOUR,
    START,
    kernel_lines,
    node_faults,
    read_fleet,
    versions_of,
)


def test_the_summary_and_totals_count_the_files(fleet):
    summary = fleet.simulation
    assert (summary.attempts, summary.interruptions) == (len(fleet.attempts), len(fleet.planted))
    for cluster, jobs in fleet.attempts.groupby("cluster"):
        totals, nodes = fleet.totals.loc[cluster], fleet.inventory.query("cluster == @cluster")
        assert totals.by_class == Counter(fleet.planted.query("cluster == @cluster").failure_class)
        assert totals.allocated_gpu_hours == pytest.approx(((jobs.until - jobs.Start) / HOUR * jobs.gpus).sum())  # fmt: skip
        hours = (nodes.in_service_to.fillna(fleet.end) - nodes.in_service_from.clip(START)) / HOUR
        assert totals.installed_gpu_hours == (hours * nodes.gpus).sum()
        events = fleet.events.query("Cluster == @cluster")
        listed_hours = ((events.back_at - events.TimeStart) / HOUR).sum() * nodes.gpus.iloc[0]
        # Slurm hears of a fault late, and never of a switch's.
        assert 0.9 * totals.down_gpu_hours < listed_hours <= totals.down_gpu_hours


def test_a_node_has_one_job_or_one_reason_at_a_time(fleet):
    spells = pd.concat([fleet.held[["node", "Start", "until"]], fleet.events[["node", "TimeStart", "back_at"]].set_axis(["node", "Start", "until"], axis=1)], ignore_index=True)  # fmt: skip
    spells = spells.sort_values("Start")
    assert not (spells.Start < spells.groupby("node").until.shift()).any()


def test_jobs_hold_whole_nodes_that_are_in_service(fleet):
    held = fleet.held.merge(fleet.inventory, on=["cluster", "node"], suffixes=("", "_of_node"))
    assert held.groupby(ATTEMPT).gpus_of_node.sum().to_dict() == fleet.attempts.set_index(ATTEMPT).gpus.to_dict()  # fmt: skip
    assert (held.in_service_from > START).any()
    assert (held.Start >= held.in_service_from).all()
    assert held.in_service_to.notna().any()
    assert not (held.until > held.in_service_to).any()


def test_every_job_that_a_node_fault_met_was_interrupted_and_no_other(fleet):
    faults = fleet.true_faults.query("component == 'node' and cause != 'flapping'")
    met = faults.merge(fleet.held, left_on=["cluster", "place"], right_on=["cluster", "node"])
    met = met[(met.Start < met.started_at) & (met.started_at < met.End)]
    planted = fleet.planted.dropna(subset="End")
    keys = [*ATTEMPT, "incident"]
    assert len(met) > 40
    # A flapping link also stops jobs that start after its first drop.
    assert set(planted.query("component == 'node' and cause != 'flapping'").set_index(keys).index) <= set(met.set_index(keys).index)  # fmt: skip
    assert set(met.set_index(ATTEMPT).index) <= set(planted.set_index(ATTEMPT).index)


def test_stops_end_their_attempts_and_pauses_do_not(large):
    planted = large.planted
    stops, pauses = planted.query("recovery == 'restart'"), planted.query("recovery != 'restart'")
    assert (stops.occurred_at == stops.End).all()
    assert not stops.duplicated(ATTEMPT).any()
    assert ((pauses.Start < pauses.occurred_at) & (pauses.occurred_at <= pauses.until)).all()
    assert set(pauses.recovery) == {"rollback", "replica"}
    assert (stops.State == "NODE_FAIL").sum() == (large.attempts.State == "NODE_FAIL").sum()
    assert {"FAILED", "REQUEUED", "COMPLETED"} < set(stops.State)
    hangs = stops.query("manifestation == 'hang' and State == 'FAILED'")
    assert (hangs.End - hangs.began_at).min() > pd.Timedelta(minutes=10)
    assert set(stops.component) == {"node", "rack", "pod", "switch", "filesystem", "controller"}
    assert stops.groupby("incident").size().max() > 3


@pytest.mark.slow
def test_faults_meet_jobs_that_are_already_dying(tmp_path):
    giant = read_fleet(simulate(tmp_path, gpus=20_480, job_gpus=16_384, days=10))
    stops = giant.planted.query("recovery == 'restart' and NNodes == 4096")
    pairs = stops.merge(giant.true_faults, how="cross")
    assert ((pairs.began_at < pairs.started_at) & (pairs.started_at < pairs.End)).any()


def test_the_kernel_logs_each_lost_gpu_by_a_skewed_clock(large):
    lines = [line.split()[:2] for line in kernel_lines(large) if "): 79," in line]
    logged = pd.DataFrame([(pd.Timestamp(at[:19]), node) for at, node in lines], columns=["at", "place"])  # fmt: skip
    lost = large.true_faults.query("cause == 'off_bus'")
    errors_s = lost.merge(logged).assign(error=lambda t: (t["at"] - t.started_at).abs()).groupby("incident").error.min().dt.total_seconds()  # fmt: skip
    assert len(errors_s) == len(lost) == len(logged)
    assert errors_s.median() <= 2 < 30 < errors_s.max() <= 180


def test_there_are_decoys_and_storms(large):
    xids = [found.groups() for line in kernel_lines(large) if (found := re.search(r" (\S+) kernel: NVRM: Xid \S+ (\d+),", line))]  # fmt: skip
    assert {"13", "31", "43", "45", "63", "92", "145"} < {code for _, code in xids}
    assert Counter(xids).most_common(1)[0][1] > 1000
    assert set(large.true_faults.query("component == 'node'").incident) - set(
        large.planted.incident
    )
    innocent = large.attempts.merge(large.planted[ATTEMPT], how="left", indicator=True).query("_merge == 'left_only'")  # fmt: skip
    assert {"FAILED", "TIMEOUT", "PREEMPTED", "OUT_OF_MEMORY", "RUNNING"} < set(innocent.State)


def test_training_events_add_up_to_the_true_steps(large):
    runs = pd.DataFrame(large.truth["runs"]).set_index("run_id")
    run_ids = large.jobs[["cluster", "job_id", "run_id"]].drop_duplicates()
    steps = large.training_events.query("event == 'step'").merge(run_ids)
    # A skewed clock can push a row over either end of the export.
    inside = steps.groupby("run_id").filter(lambda run: run.started_at.min() > START + HOUR and run.ended_at.max() < large.end - HOUR)  # fmt: skip
    made = inside.groupby("run_id").steps.sum()
    assert made.to_dict() == (runs.kept_steps + runs.lost_steps)[made.index].to_dict()
    assert runs.lost_steps.sum() > 0
    took_s = (inside.ended_at - inside.started_at).dt.total_seconds().groupby(inside.run_id).sum()
    assert took_s.to_dict() == runs.time_in_steps_s[made.index].to_dict()
    assert ((took_s == made * runs.step_s[made.index]) == runs.kept_its_pace[made.index]).all()


def test_a_swapped_part_is_the_one_that_the_kernel_named(large):
    repairs = large.repairs
    assert not (repairs.validated_at < repairs.repaired_at).any()
    assert not (repairs.released_at < repairs.validated_at).any()
    assert (repairs.validated_at.isna() & repairs.released_at.notna()).any()
    swaps = repairs.query("outcome == 'replaced' and part == 'gpu' and not reason.str.contains('silent')")  # fmt: skip
    named = {(line.split()[1], float(line.split()[-1])) for line in kernel_lines(large) if "Serial Number" in line}  # fmt: skip
    assert set(zip(swaps.node, swaps.serial_out, strict=True)) <= named
    assert swaps.serial_out.is_unique
    assert set(swaps.serial_in) & set(swaps.serial_out)


def test_a_fleet_is_busy_and_fails_at_the_stated_rate(large):
    totals = large.totals.drop(columns="by_class").sum()
    assert 0.9 < totals.allocated_gpu_hours / (totals.installed_gpu_hours - totals.down_gpu_hours) < 0.96  # fmt: skip
    assert 42_000 < totals.allocated_gpu_hours / totals.interruptions < 62_000
    daily = large.true_faults.groupby(large.true_faults.started_at.dt.date).size()
    assert daily.var() / daily.mean() > 2


def test_one_manufacturer_is_worse_and_a_few_nodes_fail_often(large):
    offenders = large.truth["planted"]["repeat_offenders"]["nodes"]
    faults = node_faults(large).query("habit.isna()")
    # In the newest cluster, each manufacturer's nodes arrive at another date.
    alike = faults.query("platform != 'gb300-nvl72' and node not in @offenders")
    counts = alike.manufacturer.value_counts()
    assert counts["maker-c"] / counts["maker-a"] == pytest.approx(1.8 / 0.6, rel=0.25)
    # 1% of the nodes at 15 times the rate have 13% of the faults.
    assert 0.08 < faults.node.isin(offenders).mean() < 0.17


def test_new_nodes_fail_more(large):
    faults = node_faults(large)
    faults = faults[faults.in_service_from.between(START, large.end - 30 * DAY)]
    ages = np.histogram((faults.started_at - faults.in_service_from) / DAY, [0, 10, 20, 30])[0]
    # The mean of 1 + 5 exp(-age / 10) is 4.16 in the first ten days, and 1.43 in the third ten.
    assert ages[0] > 2 * ages[2] > 0


@pytest.mark.parametrize(
    ("component", "classes", "low", "high"),
    [
        ("vbios", ["gpu", "hbm", "nvlink"], 0.17, 0.36),
        ("bmc", ["gpu", "hbm", "nvlink"], 0.78, 1.28),
        ("driver", ["gpu", "nvlink", "software"], 5.2, 9.4),
        ("driver", ["hbm", "network", "host", "host_memory", "power", "cooling"], 0.6, 1.6),
    ],
)
def test_one_release_helps_one_harms_and_one_does_nothing(large, component, classes, low, high):
    """Mantel-Haenszel, by day, on first faults of the nodes that were there from the start."""
    nodes = large.inventory.query("in_service_from < @START").set_index("node")
    versions = versions_of(large, component).query("node in @nodes.index")
    (planted,) = [each for each in large.truth["planted"]["firmware"] if each["component"] == component]  # fmt: skip
    faults = node_faults(large).query("failure_class in @classes and node in @nodes.index and habit.isna()")  # fmt: skip
    faults = pd.merge_asof(faults.sort_values("started_at"), versions, left_on="started_at", right_on="seen_at", by="node").dropna(subset="version")  # fmt: skip
    shares = pd.Series(0.0, faults.index)
    for noon, its in faults.groupby(faults.started_at.dt.floor("D") + 12 * HOUR):
        latest = versions[versions.seen_at < noon].drop_duplicates("node", keep="last")
        is_new = nodes.index.isin(latest.node[latest.version == planted["candidate"]])
        share = (
            nodes.gpus[is_new].groupby(nodes.cluster).sum() / nodes.groupby("cluster").gpus.sum()
        )
        shares[its.index] = its.cluster_x.map(share).fillna(0)
    is_upgraded = faults.version == planted["candidate"]
    assert low < (1 - shares)[is_upgraded].sum() / shares[~is_upgraded].sum() < high
