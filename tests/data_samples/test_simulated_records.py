"""The simulator's files against each other and its truth, read with pandas and ClusterShell."""

import json
import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from ClusterShell.NodeSet import NodeSet

from fleetgauge.data_samples.simulator import simulate

START = pd.Timestamp("2026-01-05")
HOUR = pd.Timedelta(hours=1)
DAY = pd.Timedelta(days=1)
ATTEMPT = ["cluster", "job_id", "attempt"]


def with_times(table):
    for column in table.filter(regex="_at$|^in_service").columns:
        table[column] = pd.to_datetime(table[column], format="%Y-%m-%dT%H:%M:%SZ")
    return table


def slurm_table(directory, name, *times):
    tables = [pd.read_csv(path, sep="|", dtype={"JobID": str, "JobIDRaw": str}, na_values=["Unknown"], low_memory=False) for path in directory.glob(f"*/{name}")]  # fmt: skip
    table = pd.concat(tables, ignore_index=True)
    return table.assign(**{time: pd.to_datetime(table[time], unit="s") for time in times})


def read_fleet(simulation):
    directory, end = simulation.directory, START + simulation.days * DAY
    truth = json.loads((directory / "truth.json").read_text())
    jobs = slurm_table(directory, "sacct.psv", "Start", "End").dropna(subset="User")
    jobs = jobs.assign(cluster=jobs.Cluster, job_id=jobs.JobID, attempt=jobs.Restarts.astype(int) + 1, until=jobs.End.fillna(end))  # fmt: skip
    jobs["gpus"] = jobs.AllocTRES.str.extract(r"gpu=(\d+)")[0].astype(int)
    events = slurm_table(directory, "events.psv", "TimeStart", "TimeEnd")
    tables = {path.stem: with_times(pd.read_csv(path, dtype={"job_id": str, "version": str})) for path in directory.glob("*.csv")}  # fmt: skip
    planted = with_times(pd.DataFrame(truth["interruptions"]))
    return SimpleNamespace(
        **tables,
        simulation=simulation,
        end=end,
        truth=truth,
        totals=pd.DataFrame(truth["clusters"]).T,
        attempts=jobs,
        events=events.assign(node=events.NodeName, back_at=events.TimeEnd.fillna(end)),
        planted=planted.drop(columns="gpus").merge(jobs, on=ATTEMPT, how="left"),
        true_faults=with_times(pd.DataFrame(truth["faults"])),
    )


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    fleet = read_fleet(simulate(tmp_path_factory.mktemp("fleet"), gpus=8192, days=20, seed=1))
    nodes = {text: list(NodeSet(text)) for text in set(fleet.attempts.NodeList)}
    fleet.held = fleet.attempts.assign(node=fleet.attempts.NodeList.map(nodes)).explode("node", ignore_index=True)  # fmt: skip
    return fleet


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """About 1,400 faults, which is enough to pin rates down."""
    return read_fleet(simulate(tmp_path_factory.mktemp("large"), gpus=49_152, days=63, seed=2))


def kernel_lines(fleet):
    return [line for path in fleet.simulation.directory.glob("*/kernel.log") for line in path.read_text().splitlines()]  # fmt: skip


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
    faults = fleet.true_faults.query("component == 'node'")
    met = faults.merge(fleet.held, left_on=["cluster", "place"], right_on=["cluster", "node"])
    met = met[(met.Start < met.started_at) & (met.started_at < met.End)]
    planted = fleet.planted.dropna(subset="End")
    keys = [*ATTEMPT, "incident"]
    assert len(met) > 40
    assert set(planted.query("component == 'node'").set_index(keys).index) <= set(met.set_index(keys).index)  # fmt: skip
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
    assert set(stops.component) == {"node", "rack", "switch", "filesystem"}
    assert stops.groupby("incident").size().max() > 3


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


def node_faults(fleet):
    return fleet.true_faults.merge(fleet.inventory, left_on="place", right_on="node")


def test_one_manufacturer_is_worse_and_a_few_nodes_fail_often(large):
    offenders = large.truth["planted"]["repeat_offenders"]["nodes"]
    faults = node_faults(large)
    counts = faults[~faults.node.isin(offenders)].manufacturer.value_counts()
    assert counts["maker-c"] / counts["maker-a"] == pytest.approx(1.8 / 0.6, rel=0.25)
    # 1% of the nodes at 15 times the rate have 13% of the faults.
    assert 0.08 < faults.node.isin(offenders).mean() < 0.17


def test_new_nodes_fail_more(large):
    faults = node_faults(large)
    faults = faults[faults.in_service_from.between(START, large.end - 30 * DAY)]
    ages = np.histogram((faults.started_at - faults.in_service_from) / DAY, [0, 10, 20, 30])[0]
    # The mean of 1 + 5 exp(-age / 10) is 4.16 in the first ten days, and 1.43 in the third ten.
    assert ages[0] > 2 * ages[2] > 0


@pytest.mark.parametrize(("component", "low", "high"), [("vbios", 0.17, 0.36), ("bmc", 0.78, 1.28)])
def test_one_firmware_helps_and_the_other_does_not(large, component, low, high):
    """Mantel-Haenszel, by day, on the nodes that were there from the start."""
    nodes = large.inventory.query("in_service_from < @START").set_index("node")
    upgrades = large.firmware.query("component == @component").dropna(subset="started_at")
    upgraded_at = upgrades.set_index("node").installed_at.reindex(nodes.index)
    faults = node_faults(large).query("failure_class in ('gpu', 'hbm', 'nvlink') and node in @nodes.index")  # fmt: skip
    noons = faults.started_at.dt.floor("D") + 12 * HOUR
    shares = noons.map({noon: nodes.gpus[upgraded_at < noon].sum() / nodes.gpus.sum() for noon in set(noons)})  # fmt: skip
    is_upgraded = faults.node.map(upgraded_at) < faults.started_at
    assert low < (1 - shares)[is_upgraded].sum() / shares[~is_upgraded].sum() < high
