"""Rollouts with roll-backs, upgrades at repair and failed boots, against their known ratios."""

import pytest
from scipy import stats


def compare(cases, name, to="2026-06-30"):
    subject = ("--component", name, "--baseline", 1, "--candidate", 2, "--cluster", f"fw-{name}")
    return cases.json("firmware", "compare", *subject, "--to", to)


@pytest.mark.parametrize("name", ["harm", "rollback"])
def test_a_harmful_release_is_rolled_back_and_never_proceeds(cases, name):
    found = compare(cases, name)
    assert 1 < found["low"] < 1.35 < found["high"]
    assert found["action"] == "roll_back"
    assert all(look["high"] is None or look["high"] > 1.1 for look in found["looks"])
    assert (found["reach"]["rolled_back_after_fault"] > 400) == (name == "rollback")


@pytest.mark.parametrize("name", ["placeback", "repair"])
def test_a_placebo_gets_no_verdict(cases, name):
    found = compare(cases, name)
    assert found["low"] < 1 < found["high"] < 2.5
    assert found["action"] != "roll_back"


def test_a_plain_placebo_gets_what_a_plain_count_gives(cases):
    """On seed 3 the halves differ by chance, and one interval in 20 may miss."""
    old, new = cases.json(
        "sql",
        """
        select node in (select node from fct_firmware_history where version = '2') as is_new,
            count(*) as episodes
        from fct_node_failures
        where cluster = 'fw-clean' and opens_episode and failed_at >= '2026-04-01'
        group by all order by is_new
        """,
    )
    old, new, found = old["episodes"], new["episodes"], compare(cases, "clean")
    assert found["rate_ratio"] == pytest.approx(new / old, rel=0.04)
    assert (found["verdict"] == "undecided") == (stats.binomtest(new, old + new).pvalue > 0.03)


def test_failed_boots_are_apart_from_the_rate_in_service(cases):
    found = compare(cases, "reboot", to="2026-04-12")
    assert found["low"] < 1 < found["high"]
    assert 0.02 < found["boots"]["low"] < 0.04 < found["boots"]["high"] < 0.07
    assert found["action"] == "hold"
