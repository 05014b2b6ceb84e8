import pytest
from scipy.stats import chi2

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.cooling import failures_by_cooling
from tests.support import cli, values


def test_chatter_is_one_event_and_a_leak_is_one_with_the_fault_of_its_rack(site):
    assert values(
        site,
        "select kind, place, bmc_entries, fault_id is not null, day(occurred_at) "
        "from fct_facility_events where cluster = 'events' order by occurred_at",
    ) == [
        ("psu", "n1", 2, False, 2),
        ("psu", "n1", 1, False, 3),
        ("coolant", "n1", 1, False, 4),
        ("leak", "r1", 1, True, 5),
    ]


def test_the_nodes_of_a_rack_that_lose_power_together_are_one_event(site):
    assert values(
        site,
        "select component, place, faults, interruptions from fct_facility_events "
        "where cluster = 'shelf' order by component",
    ) == [("node", "n3", 1, 1), ("rack", "R1", 2, 2)]


def test_real_logs_give_a_stopped_fan_but_no_dry_detector_or_failed_sensor(site):
    query = "select cluster, kind from fct_facility_events where cluster in ('real', 'ill')"
    assert values(site, query) == [("ill", "fan")]


def test_a_fault_that_kills_two_jobs_is_one_incident_and_one_on_both_kinds_is_left_out(site):
    found = failures_by_cooling(site, Scope(cluster="mixed"))
    air, liquid = found.by_cooling
    assert (air.gpu_hours, air.incidents, air.cooling_incidents) == (160, 1, 1)
    assert (liquid.gpu_hours, liquid.incidents, found.unplaced_incidents) == (80, 0, 1)
    assert air.per_8k_per_day == pytest.approx(8192 * 24 / 160)
    assert not found.is_confounded


def test_the_limits_allow_for_bursts_even_with_no_incident(site):
    air, liquid = failures_by_cooling(site, Scope(cluster="mixed")).by_cooling
    for rate, hours, count in ((air, 160, 1), (liquid, 80, 0)):
        most = 3.4 * chi2.ppf(0.975, 2 * (count / 3.4 + 1)) / 2
        assert rate.per_8k_high == pytest.approx(8192 * 24 / hours * most, rel=0.01)
    query = (
        "select per_8k_low, per_8k_high from failures_by_cooling(only_cluster := 'mixed', "
        "burst_factor := 1) where is_total and cooling = 'air'"
    )
    poisson = [8192 * 24 / 160 * chi2.ppf(*each) / 2 for each in ((0.025, 2), (0.975, 4))]
    assert values(site, query) == [pytest.approx(poisson, rel=0.001)]


def test_cooling_that_goes_with_the_platform_is_warned_of(site):
    run = cli("performance", "power", "--cluster", "apart", "--json", workspace=site.workspace)
    # The liquid-cooled node's kind is from the catalogue.
    assert [each["cooling"] for each in run.json["cooling"]["by_cooling"]] == ["air", "liquid"]
    assert "confounded with platform" in run.stderr
    assert "can't tell them apart" in run.stderr


def test_a_platform_limits_the_rates_to_its_nodes(site):
    found = failures_by_cooling(site, Scope(cluster="apart", platform="gb200-nvl72"))
    assert [(each.cooling, each.gpu_hours) for each in found.by_cooling] == [("liquid", 40)]
    assert found.unplaced_incidents == 0


def test_with_no_data_each_answer_is_unknown_and_names_its_input(empty):
    run = cli("performance", "power", workspace=empty)
    for words in ("Throttling is unknown", "DCGM_FI_DEV_POWER_USAGE", "a column `cooling`"):
        assert words in run.stdout
    assert "no BMC log" in run.stderr
