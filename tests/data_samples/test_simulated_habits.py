"""Each habit, as the files show it, against what truth.json says of it."""

import json

import pandas as pd
import pytest

from fleetgauge.data_samples.simulator import HABITS, simulate
from tests.data_samples.reading import (
    DAY,
    HOUR,
    START,
    kernel_lines,
    node_faults,
    sightings,
    versions_of,
    with_times,
)
from tests.support import cli


def noted(fleet, habit):
    entries = pd.DataFrame(fleet.truth["habits"][habit]).rename(columns={"at": "noted_at"})
    return with_times(entries)


def events_of(fleet, entries):
    """The Slurm events of each entry's node that begin within ten minutes of it."""
    events = entries.merge(fleet.events, on="node")
    return events[(events.TimeStart - events.noted_at).abs() <= pd.Timedelta(minutes=10)]


def test_all_are_on_by_default_and_each_has_happened(fleet):
    assert fleet.simulation.habits == HABITS
    assert {name for name, entries in fleet.truth["habits"].items() if entries} == set(HABITS)


@pytest.mark.slow
def test_they_can_be_chosen_or_left_out(tmp_path):
    def had(*options):
        run = cli("simulate", tmp_path, "--gpus", 512, "--days", 28, *options)
        assert run.exit_code == 0
        return set(json.loads((tmp_path / "truth.json").read_text())["habits"]), run.stdout

    assert had("--habits", "none")[0] == set()
    assert not {"tickets.csv", "changes.csv", "nvidia-smi.txt"} & {p.name for p in tmp_path.rglob("*")}  # fmt: skip
    assert had()[0] - had("--without-habits", "recall,bring-up")[0] == {"recall", "bring-up"}
    names, said = had("--habits", "recall, pod-outages")
    assert (names, "too small for: pod-outages." in said) == ({"recall"}, True)
    refused = cli("simulate", tmp_path, "--without-habits", "recal")
    assert (refused.exit_code, "no habit 'recal'" in refused.stderr) == (2, True)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.slow
def test_each_runs_alone(tmp_path, habit, monkeypatch):
    monkeypatch.setattr("fleetgauge.data_samples.simulator.habits.Habit.suits", lambda _: True)
    gpus = 1024 if habit in ("pretraining-run", "staggered-suppliers") else 64
    simulation = simulate(tmp_path, gpus=gpus, days=14, habits=[habit])
    assert simulation.habits == (habit,)


def test_the_pretraining_run_holds_most_of_its_cluster_nearly_always(fleet):
    (run,) = fleet.truth["habits"]["pretraining-run"]
    jobs = fleet.jobs[fleet.jobs.run_id == run["run_id"]]
    assert set(jobs.gpus) == {run["gpus"]}
    assert run["gpus"] > 0.6 * fleet.inventory.query("cluster == @run['cluster']").gpus.sum()
    assert (jobs.ended_at.fillna(fleet.end) - jobs.started_at).sum() > 0.95 * (fleet.end - START)
    assert (fleet.planted.run_id == run["run_id"]).sum() > 10


def test_rollouts_are_unfinished_and_one_stood_still(large):
    for each in large.truth["planted"]["firmware"]:
        versions = versions_of(large, each["component"])
        reached = versions[versions.version == each["candidate"]].node.nunique()
        # Snapshots miss a node that was rolled back, or failed for good, on its first day.
        assert 0.97 * each["nodes_reached"] <= reached <= each["nodes_reached"]
        assert 0.2 < reached / len(large.inventory) < 0.8
    pause = noted(large, "paused-rollout").iloc[0]
    old = large.inventory.query("in_service_from < @START").node
    installs = large.firmware[large.firmware.node.isin(old) & (large.firmware.version == "1.5")]
    # Drains wait for jobs, and for repairs.
    paused = installs.installed_at.between(pause.noted_at + 3 * DAY, pause.until.rstrip("Z"))
    assert paused.sum() < 0.002 * len(installs)
    assert (installs.installed_at < pause.noted_at + 3 * DAY).sum() / len(old) == pytest.approx(0.5, abs=0.08)  # fmt: skip


def test_an_upgrade_that_waits_for_idle_nodes_drains_none(fleet):
    upgrades = fleet.firmware.dropna(subset="started_at")
    as_a_job_left = upgrades.merge(fleet.held, left_on=["node", "started_at"], right_on=["node", "End"])  # fmt: skip
    shares = as_a_job_left.component.value_counts() / upgrades.component.value_counts()
    assert shares.fillna(0)["bmc"] < 0.01 < 0.5 < shares["vbios"]


@pytest.mark.parametrize(
    ("habit", "component", "version"),
    [
        ("upgrade-at-repair", "bmc", "25.01"),
        ("rollback-at-repair", "vbios", "1.4"),
        ("rollback-at-repair", "driver", "570.86"),
    ],
)
def test_versions_change_during_repairs(fleet, habit, component, version):
    changes = noted(fleet, habit).query("component == @component")
    faults = changes.merge(fleet.true_faults, left_on="node", right_on="place")
    during = faults[faults.noted_at.between(faults.out_at, faults.back_at.fillna(fleet.end))]
    assert len(during.drop_duplicates(["node", "noted_at"])) == len(changes) > 2
    shown = pd.merge_asof(changes.sort_values("noted_at"), sightings(fleet) if component == "driver" else versions_of(fleet, component), left_on="noted_at", right_on="seen_at", by="node", direction="forward")  # fmt: skip
    assert set(shown.version.dropna()) == {version}


def test_only_snapshots_show_the_driver(fleet):
    assert set(fleet.firmware.component) == {"vbios", "bmc"}
    seen = sightings(fleet)
    assert seen.seen_at.nunique() == fleet.simulation.days
    met = seen.merge(fleet.events, on="node")
    assert not ((met.TimeStart < met.seen_at) & (met.seen_at < met.back_at)).any()


def test_a_failed_boot_follows_an_upgrade_and_stops_no_job(fleet):
    boots = noted(fleet, "failed-boots")
    down = events_of(fleet, boots).query("Reason == 'reboot timed out'")
    upgrades = boots.merge(fleet.events, left_on=["node", "noted_at"], right_on=["node", "TimeEnd"])
    assert len(down) == upgrades.Reason.str.startswith("firmware update").sum() == len(boots)
    assert "failed_boot" not in set(fleet.planted.cause)


@pytest.mark.parametrize("habit", ["bring-up", "fleet-wide-fix", "turn-for-the-worse"])
@pytest.mark.slow
def test_a_step_in_the_calendar_changes_the_rate_by_its_factor(tmp_path, monkeypatch, habit):
    simulator = "fleetgauge.data_samples.simulator"
    monkeypatch.setattr(f"{simulator}.faults.GPU_HOURS_PER_NODE_FAULT", 600)
    monkeypatch.setattr(f"{simulator}.faults.DAILY_VARIANCE_TO_MEAN", 1.01)
    monkeypatch.setattr(f"{simulator}.faults.INFANT_EXCESS", 0)
    monkeypatch.setattr(f"{simulator}.faults.REPEAT_OFFENDER_SHARE", 0)
    monkeypatch.setattr(f"{simulator}.faults.draw_repair_s", lambda *_: 900)
    monkeypatch.setattr(f"{simulator}.maintenance.LEAST_DAYS_FOR_ROLLOUTS", 99)
    simulate(tmp_path, gpus=1536, days=28, habits=[habit])
    truth = json.loads((tmp_path / "truth.json").read_text())
    steps, faults = pd.DataFrame(truth["habits"][habit]), pd.DataFrame(truth["faults"])
    nodes = with_times(pd.read_csv(tmp_path / "inventory.csv"))
    old = nodes[(nodes.in_service_from < START) & nodes.cluster.isin(steps.cluster)].node
    is_after = faults[faults.place.isin(old)].started_at >= steps["at"][0]
    days_before = (pd.Timestamp(steps["at"][0][:10]) - START) / DAY
    ratio = (is_after.sum() / (28 - days_before)) / ((~is_after).sum() / days_before)
    assert ratio == pytest.approx(steps.factor[0], rel=0.25)
    assert (tmp_path / "changes.csv").exists() == (habit == "fleet-wide-fix")


def test_the_best_supplier_arrives_first(fleet):
    (cluster,) = set(noted(fleet, "staggered-suppliers").cluster)
    dates = fleet.inventory[fleet.inventory.cluster == cluster].groupby("manufacturer").in_service_from  # fmt: skip
    assert dates.max()["maker-a"] <= dates.min()["maker-b"] <= START < dates.min()["maker-c"]


def test_three_in_ten_faults_come_again_within_days_of_the_return(large):
    faults = node_faults(large).query("habit.isna() or habit == 'repeat-faults'")
    faults = faults.assign(returned_at=faults.groupby("episode").back_at.shift())
    repeats = faults[faults.incident != faults.episode]
    assert len(repeats) == len(noted(large, "repeat-faults"))
    # Some would come after the records end.
    assert 0.24 < len(repeats) / len(faults) < 0.33
    assert ((repeats.started_at - repeats.returned_at) / DAY).mean() == pytest.approx(2, rel=0.2)


def test_a_recall_swaps_one_makers_parts_with_no_fault(fleet):
    swaps = fleet.repairs.query("reason == 'PSU recall'")
    assert sorted(swaps.node) == sorted(noted(fleet, "recall").node)
    its = fleet.inventory.query("platform == 'h100-nvl8' and manufacturer == 'maker-b'")
    assert 0.9 * len(its) < swaps.node.isin(its.node).sum() == len(swaps)
    assert (swaps.serial_in != swaps.serial_out).all()
    assert fleet.true_faults.query("cause == 'psu'").shape[0] < 0.1 * len(swaps)


def test_a_scrapped_node_never_works_again_and_no_record_says_so(fleet):
    scrapped = noted(fleet, "scrapped-nodes")
    held = fleet.held.merge(scrapped, on="node")
    assert (held.Start < held.noted_at).all()
    assert set(scrapped.node) <= set(fleet.tickets[fleet.tickets.ended_at.isna()].node)
    assert set(scrapped.node) <= set(fleet.events[fleet.events.TimeEnd.isna()].node)
    assert set(scrapped.node) <= set(fleet.inventory[fleet.inventory.in_service_to.isna()].node)


def test_jobs_start_on_nodes_whose_tickets_are_still_open(fleet):
    closed = fleet.tickets.dropna(subset="ended_at")
    assert sorted(closed.ended_at) == sorted(noted(fleet, "late-tickets").closed_at.dropna())
    assert 0.25 < (closed.ended_at.dt.strftime("%a %H:%M") == "Fri 16:00").mean() < 0.75
    held = closed.merge(fleet.held, on="node")
    assert held[held.Start.between(held.started_at, held.ended_at)].node.nunique() > 5


def test_a_flapping_link_is_one_fault_that_stops_several_jobs(large):
    links = large.true_faults.query("habit == 'flapping-links'")
    drops = pd.Series([line.split()[1] for line in kernel_lines(large) if "Link down" in line])
    assert drops.value_counts()[links.place].median() >= 3
    stops = large.planted[large.planted.incident.isin(links.incident)]
    assert stops.groupby("incident").size().median() == 3
    assert (stops.NNodes > 1).all()


def test_a_pod_or_a_whole_cluster_drops_in_one_second(fleet):
    dropped = fleet.events.query("Reason == 'Not responding'").merge(fleet.inventory, on="node")
    together = dropped.groupby(["Cluster", "TimeStart"]).agg(nodes=("node", "size"), racks=("rack", "nunique"), pods=("pod", "nunique"))  # fmt: skip
    wide = together.query("racks > 1")
    assert (wide.pods == 1).sum() == len(noted(fleet, "pod-outages"))
    (blip,) = noted(fleet, "controller-blip").cluster
    assert wide.query("pods > 1").nodes[blip].item() > 0.8 * (fleet.inventory.cluster == blip).sum()


def test_administrators_drain_sound_nodes(fleet):
    drains = fleet.events[fleet.events.Reason.isin(noted(fleet, "admin-drains").reason)]
    assert drains.Reason.nunique() == 3
    assert drains.node.nunique() > 40
    assert not (drains.TimeEnd - drains.TimeStart > 18 * HOUR).any()


def test_a_sweep_finds_its_faults_within_two_days_and_stops_no_job(fleet):
    found = events_of(fleet, noted(fleet, "health-sweep")).query("Reason.str.contains('PCIe')")
    assert len(found) == len(noted(fleet, "health-sweep")) > 3
    assert found.TimeStart.max() - found.TimeStart.min() <= 2 * DAY
    assert "narrow_link" not in set(fleet.planted.cause)


def test_a_moved_node_has_a_spell_in_each_rack(fleet):
    moves = noted(fleet, "moved-nodes").set_index("node").sort_index()
    spells = fleet.spells[fleet.spells.duplicated("node", keep=False)].groupby("node")
    before, after = spells.nth(0).set_index("node"), spells.nth(1).set_index("node")
    assert list(before.in_service_to) == list(after.in_service_from) == list(moves.noted_at)
    assert list(after.rack) == list(moves.rack)
    assert (after.rack != before.rack).all()
    assert (after.manufacturer == before.manufacturer).all()
