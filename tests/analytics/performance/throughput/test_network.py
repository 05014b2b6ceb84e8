from datetime import date

import numpy as np
import pytest

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.network import interrupting, network
from tests.support import cli, refusal, take, values, write

# A stop is within 21 minutes of a flap for this share of a week.
WINDOW = 21 / (7 * 24 * 60)


def test_flaps_are_counted_by_tier_and_building(warehouse):
    report = network(warehouse, Scope(cluster="net"))
    assert {(g.tier, g.building): (g.flaps, g.links) for g in report.by_tier_and_building} == {
        ("host", "east"): (2, 1),
        ("host", "west"): (1, 1),
        ("spine", "east"): (3, 2),
        ("spine", "west"): (1, 1),
        ("core", None): (2, 1),
    }
    assert (report.total.flaps, report.total.per_day, report.flaps_in_outages) == pytest.approx(
        (9, 9 / 7, 1)
    )
    assert {link.link for link in report.worst_links} == {"p1", "up1", "c1"}


def test_a_stop_counts_only_after_a_flap_and_within_its_reach(warehouse):
    tiers = {group.tier: group for group in network(warehouse, Scope(cluster="net")).by_tier}
    assert {
        tier: (g.followed_by_a_stop, g.stops, g.network_interruptions) for tier, g in tiers.items()
    } == {"host": (2, 2, 1), "spine": (2, 1, 0), "core": (0, 0, 0)}
    # Each node and building saw one stop, and the cluster two.
    assert {tier: g.by_chance / WINDOW for tier, g in tiers.items()} == pytest.approx(
        {"host": 3, "spine": 4, "core": 4}
    )
    assert (tiers["host"].interrupting, tiers["core"].interrupting) == (
        pytest.approx(2, abs=0.01),
        0,
    )


def test_only_a_link_that_stays_down_is_evidence(warehouse):
    query = "select job_id, failure_class from fct_interruptions where cluster = 'net'"
    assert values(warehouse, query) == [("301", "network")]
    assert values(warehouse, "from mart_link_health") == []


def test_a_period_has_its_own_flaps_and_days(warehouse):
    quiet = network(warehouse, Scope(date(2026, 3, 6), date(2026, 3, 8), "net"))
    assert (quiet.total, quiet.observed_from) == (None, date(2026, 3, 6))
    assert network(warehouse, Scope(date(2026, 3, 3), date(2026, 3, 5), "net")).total.per_day == 3
    assert network(warehouse, Scope(date(2027, 1, 1), None, "net")).observed_from is None


def test_each_tier_has_its_rate_over_the_days_it_was_watched(warehouse):
    report = network(warehouse, Scope(cluster="brief"))
    assert {g.tier: g.per_day for g in report.by_tier} == {"spine": 4 / 2, "host": 1 / 20}
    assert report.total.per_day == pytest.approx(2.05)
    # Two days' bursts of two, in two days.
    spine = report.by_tier[0]
    assert (spine.per_day_low, spine.per_day_high) == pytest.approx((0.2422, 7.2247), rel=0.001)


def test_a_flap_that_a_host_and_its_switch_both_report_counts_once(warehouse):
    query = "select link from {} where cluster = 'brief' and node = 'k1' order by link"
    assert values(warehouse, query.format("fct_link_flaps")) == [("ib0",), ("leaf1:swp3",)]
    assert values(warehouse, query.format("fct_network_flaps")) == [("ib0",)]


def test_flaps_that_no_job_records_cover_are_not_called_harmless(site):
    run = cli("performance", "network", workspace=site)
    assert run.stdout.startswith("15 flaps on 9 links in 20 days. A job stopped after 4")
    assert "No job records cover 6 flaps" in run.stderr
    assert "on record for only 1 day" in run.stderr
    groups = cli("performance", "network", "--json", workspace=site).json["by_tier"]
    assert [g["interrupting"] for g in groups if g["tier"] is None] == [None]


def test_the_interval_holds_the_number_that_did_harm():
    rng, held = np.random.default_rng(1), []
    for harmful in (0, 5, 40) * 100:
        followed = harmful + rng.binomial(500 - harmful, 0.05)
        _, low, high = interrupting(500, followed, followed, 25)
        held.append(low <= harmful <= high)
    assert np.mean(held) >= 0.95


def test_unknown_events_are_named_and_a_file_of_nothing_else_is_refused(workspace, tmp_path):
    header, row = "Timestamp;Link;Event\n", "2026-03-01 00:00;l1;{}\n"
    assert "is down, up or flap" in refusal(
        workspace, write(tmp_path / "a.csv", header + row.format("ber"))
    )
    source = take(
        workspace, write(tmp_path / "b.csv", header + row.format("ber") + row.format("Port Down"))
    ).source
    assert source.format == "link_events"
    assert "1 row(s) have an event other than" in " ".join(source.warnings)
