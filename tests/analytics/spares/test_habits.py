"""Spare plans on fleets with habits. Each truth is the one that its generator prints."""

import pytest

# A year of faults gives the mean downtime to within about 7%.
TWENTY = pytest.approx(20, abs=2)


def plan(cases, cluster, *options):
    return cases.json("spares", "plan", "--fleet", "--cluster", cluster, *options)


@pytest.mark.parametrize("cluster", ["sp-plain", "sp-site", "sp-siterack"])
def test_a_steady_fleet_needs_twenty_with_or_without_a_power_cut(cases, cluster):
    found = plan(cases, cluster)
    assert found["spare_nodes"] == TWENTY
    assert (found["nodes_to_replace"], found["basis"]["findings"]) == (0, [])


def test_a_bring_up_is_not_planned_for(cases):
    found = plan(cases, "sp-settled")
    (step,) = found["basis"]["findings"]
    assert found["spare_nodes"] == TWENTY
    assert (step["kind"], step["figure"]) == ("step", "fault_rate")
    assert (step["days"], step["ratio"]) == pytest.approx((320, 0.2), rel=0.15)


def test_scrapped_nodes_are_to_be_replaced(cases):
    found = plan(cases, "sp-gone")
    assert found["spare_nodes"] == TWENTY
    assert (found["nodes"], found["nodes_to_replace"]) == (992, 8)
    lost = [each["node"] for each in found["basis"]["lost_nodes"]]
    assert lost == [f"sp-gone-{n:03}" for n in range(8)]


def test_pod_outages_take_a_pod_of_spares(cases):
    found = plan(cases, "sp-pod")
    assert found["spare_nodes"] == pytest.approx(148, abs=2)
    shared = found["basis"]["shared_outages"]
    assert (shared["incidents"], shared["most_nodes"]) == pytest.approx((3, 144), rel=0.03)
    assert plan(cases, "sp-pod", "--target", 0.95)["spare_nodes"] < 12


def test_pod_outages_take_a_pod_of_racks(cases):
    options = ["--active-gpus", 56 * 64, "--platform", "gb200-nvl72", "--cluster", "sp-pod"]
    assert cases.json("spares", "plan", *options)["spare_racks"] == 8


@pytest.mark.parametrize("cluster", ["mt-admin", "mt-blip"])
def test_administrators_drains_and_a_blip_need_no_spares(cases, cluster):
    assert plan(cases, cluster)["spare_nodes"] == 2
