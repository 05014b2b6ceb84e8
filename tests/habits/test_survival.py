"""survival_calendar.py: the hardware never ages, and the makers are identical."""

from datetime import date

import pytest

from fleetgauge.analytics import Scope
from fleetgauge.analytics.spares import load_ageing
from fleetgauge.warehouse import Warehouse


def test_a_fix_that_came_with_one_maker_convicts_neither(cases):
    card = cases.json("scorecard", "--cluster", "sv-makers")
    scores = {score["group"]: score for score in card["dimensions"]["manufacturer"]}
    acme = scores["Acme"]
    assert acme["rate"] > 1.25 * scores["Bolt"]["rate"]
    assert {score["verdict"] for score in scores.values()} == {"undecided"}
    assert acme["ratio_low"] < 1 < acme["ratio_high"]
    assert acme["ratio"] == pytest.approx(1, abs=0.2)
    options = ("--cluster", "sv-makers", "--by", "manufacturer", "--reference", "Bolt")
    by_survival = cases.json("survival", *options)["groups"][0]
    for end in ("", "_low", "_high"):
        assert by_survival[f"hazard_ratio{end}"] == pytest.approx(acme[f"ratio{end}"])


@pytest.mark.parametrize(("cluster", "day", "ratio"), [("sv-step", 180, 2), ("sv-fix", 60, 0.5)])
def test_a_step_in_the_calendar_is_no_ageing(cases, cluster, day, ratio):
    overall = cases.json("survival", "--cluster", cluster)["overall"]
    assert (overall["weibull"]["pattern"], overall["burn_in"]) == ("undecided", [])
    (change,) = overall["weibull"]["changes"]
    assert abs((date.fromisoformat(change["day"]) - date(2026, 1, 1)).days - day) <= 10
    assert change["ratio"] == pytest.approx(ratio, rel=0.25)
    with Warehouse.open(cases.workspace.root) as warehouse:
        ageing = load_ageing(warehouse, date(2026, 12, 1), Scope(cluster=cluster), "h100-nvl8")
    assert ageing.rate_factor([(700, 1.0)], 30) == (1, 0)
    assert "not counted as ageing" in ageing.statement
