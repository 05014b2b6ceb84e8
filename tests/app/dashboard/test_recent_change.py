from datetime import date

import pytest

from fleetgauge.analytics import Scope
from fleetgauge.analytics.rates.recent import recent_change
from fleetgauge.warehouse import Warehouse
from tests.support import values


def test_the_classes_make_up_the_change_of_the_real_trace(trace):
    counted = "select count(*) from fct_node_outages where started_at >= ? and started_at < ?"
    days = [date(2024, 6, day) for day in (5, 12, 19)]
    with Warehouse.open(trace.root) as warehouse:
        found = recent_change(warehouse, Scope(), "in_service", days[2])
        before, latest = (values(warehouse, counted, *days[n : n + 2])[0][0] for n in (0, 1))
    assert (found.before.interruptions, found.latest.interruptions) == (before, latest)
    rates = found.before.per_8k_per_day, found.latest.per_8k_per_day
    assert sum(each.per_8k_change for each in found.drivers) == pytest.approx(rates[1] - rates[0])
    assert found.change.ratio == pytest.approx(rates[1] / rates[0])


def test_one_week_has_nothing_to_be_compared_with(site):
    assert recent_change(site, Scope(), "allocated", date(2026, 3, 3)) is None
