"""Plans against closed forms, and against brute force where there is none."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from fleetgauge.analytics.spares import (
    Ageing,
    Assumptions,
    Changes,
    Demand,
    Economics,
    Outlook,
    default_model,
    plan_fleet,
    plan_orders,
    plan_racks,
    with_slice,
)
from fleetgauge.analytics.spares.pools import RackPool
from fleetgauge.analytics.survival import Weibull
from fleetgauge.warehouse import FleetgaugeError
from fleetgauge.warehouse.workspace.catalogues import Platform

NVL72 = Platform("nvl72", 72, 4, 64, 1)
TWO_RACKS = Platform("nvl36x2", 72, 4, 64, 2)
SERVERS = Platform("nvl8", 8, 8, 8, 0.25)
START = date(2026, 1, 1)


def textbook(mtbi=40_000, repair_hours=300, domain_faults=3.6525):
    """Unless changed, a tray is down for 3 parts in 103 and a domain for 1 in 101."""
    return default_model().assuming(
        Assumptions(mtbi, repair_hours, domain_faults, 24, independent=True)
    )


def rack_is_short(tray_down=3 / 103):
    return 1 - stats.binom.cdf(2, 18, tray_down) * 100 / 101


def fewest_racks(active, target, short):
    return next(s for s in range(10**6) if stats.binom.cdf(s, active + s, short) >= target)


@pytest.mark.parametrize("target", [0.5, 0.9, 0.99, 0.9999])
@pytest.mark.parametrize("nodes", [10, 400, 125_000])
def test_spare_nodes_are_a_binomial_quantile(nodes, target):
    model = default_model().assuming(Assumptions(40_000, 100, independent=True))
    plan = plan_fleet(nodes, nodes * 8, model, target=target)
    assert plan.spare_nodes == stats.binom.ppf(target, nodes, 100 / 5100)
    assert plan.probability == pytest.approx(stats.binom.cdf(plan.spare_nodes, nodes, 100 / 5100))


@pytest.mark.parametrize("active", [1, 512, 15_625])
def test_spare_racks_match_the_closed_form(active):
    plan = plan_racks(Demand([active * 64], NVL72), textbook())
    assert plan.spare_racks == fewest_racks(active, 0.99, rack_is_short())
    assert plan.probability == pytest.approx(
        stats.binom.cdf(plan.spare_racks, plan.racks, rack_is_short()), abs=2e-4
    )


def test_racks_come_in_the_platforms_own_steps():
    spare = fewest_racks(512, 0.99, rack_is_short())
    doubled = plan_racks(Demand([32_768], TWO_RACKS), textbook())
    assert (doubled.racks, doubled.gpus) == (2 * (512 + spare), 72 * (512 + spare))
    servers = plan_racks(Demand([8 * 101], SERVERS), textbook(domain_faults=0))
    assert servers.racks == -(-(101 + fewest_racks(101, 0.99, 6 / 106)) // 4)


@pytest.mark.parametrize(("share", "spare"), [(0, 0), (0.07, 7), (0.0701, 8), (1, 100)])
def test_a_share_is_rounded_up_in_decimal(share, spare):
    assert (
        plan_racks(Demand([6400], NVL72), textbook(), spare_rack_share=share).spare_racks == spare
    )


def test_each_job_takes_whole_slices():
    assert plan_racks(Demand([65, 65, 1], NVL72), textbook(), spare_rack_share=0).racks == 5


def test_each_building_needs_its_own_spares():
    plan = plan_racks(
        Demand([400 * 64], NVL72, building_gpus=72 * 110), textbook(), spare_rack_share=0.06
    )
    assert (plan.buildings, plan.racks) == (4, 424)
    assert plan.probability == pytest.approx(stats.binom.cdf(6, 106, rack_is_short()) ** 4)
    assert plan.spare_racks_for_target > fewest_racks(400, 0.99, rack_is_short())


def test_a_rack_that_would_open_a_building_does_not_lower_the_cover():
    pool = RackPool(Demand([96 * 64], NVL72, 72 * 100), textbook())
    assert pool.cover(5) == pytest.approx(stats.binom.cdf(4, 100, rack_is_short()))
    covers = [pool.cover(spares) for spares in range(20)]
    assert covers == sorted(covers)


def test_buildings_too_small_for_a_spare_are_refused():
    with pytest.raises(FleetgaugeError, match="No number of spare racks in such buildings"):
        plan_racks(Demand([6400], NVL72, building_gpus=100), textbook())


@pytest.mark.parametrize("slice_gpus", [4, 16, 36, 64, 72])
def test_the_sum_agrees_with_drawing_every_tray(slice_gpus):
    platform, rng, draws = with_slice(NVL72, slice_gpus), np.random.default_rng(0), 40_000
    demand = Demand([slice_gpus * (72 // slice_gpus) * 60], platform)
    pool = RackPool(demand, default_model(platform))
    spares = pool.fewest(0.95)
    tray = (
        133.2
        / (133.2 + 44_988 / 4)
        * rng.gamma(0.73**-2, 0.73**2, draws)
        * rng.lognormal(0, 0.227, draws)
    )
    domain = 0.00284 * rng.lognormal(0, 0.5, draws)
    working = 18 - rng.binomial(18, tray[:, None], (draws, 60 + spares))
    working *= rng.random(working.shape) > domain[:, None]
    is_enough = (working * 4 // slice_gpus).sum(axis=1) * slice_gpus >= demand.active_gpus
    assert pool.cover(spares) == pytest.approx(is_enough.mean(), abs=0.004)


@settings(max_examples=20)
@given(
    st.integers(1, 20_000),
    st.sampled_from([NVL72, TWO_RACKS, SERVERS]),
    st.sampled_from([None, 2000, 5000]),
    st.floats(0.5, 0.995),
)
def test_no_fewer_racks_meet_the_target(gpus, platform, building, target):
    pool = RackPool(Demand([gpus], platform, building), default_model(platform))
    spares = pool.fewest(target)
    assert pool.cover(spares) >= target
    assert all(pool.cover(fewer) < target for fewer in range(spares))


def test_the_cheapest_point_is_the_cheapest_of_all():
    plan = plan_racks(Demand([4000 * 64], NVL72), textbook(), economics=Economics(0.8, 3))
    spare = np.arange(60, 300)
    costs = (
        3
        * (4000 + spare)
        * 72
        / (4000 * 64 * 0.8 * stats.binom.cdf(spare, 4000 + spare, rack_is_short()))
    )
    assert (plan.cheapest.spares, plan.cheapest.cost) == (
        spare[costs.argmin()],
        pytest.approx(costs.min(), rel=1e-4),
    )
    assert plan.curve[0].cost is None
    assert [point.cover for point in plan.curve] == sorted(point.cover for point in plan.curve)


def test_only_the_jobs_that_lack_gpus_wait():
    plan = plan_racks(Demand([64, 192], NVL72), textbook(), economics=Economics(1))
    down = stats.binom(4, rack_is_short())
    assert plan.curve[0].goodput == pytest.approx(down.pmf(0) + down.pmf(1) * 3 / 4)


def test_what_ifs():
    plan = plan_racks(
        Demand([32_768], NVL72), textbook(domain_faults=0), changes=Changes(120_000, 1.5, (68,))
    )

    def spare(odds, standby=2, active=512):
        return fewest_racks(active, 0.99, stats.binom.sf(standby, 18, odds / (1 + odds)))

    assert {change.name: change.spares for change in plan.what_ifs} == {
        "half_repair_time": spare(0.015), "target_mtbi": spare(0.01), "firmware": spare(0.045), "slice_68": spare(0.03, 1, 482),
    }  # fmt: skip


def test_orders_follow_growth_a_lead_time_ahead():
    outlook = Outlook(
        START, horizon_days=120, lead_days=45, growth_per_year=1, spare_racks_on_hand=10
    )
    found = plan_orders(Demand([6400], NVL72), textbook(), outlook)
    # 100 racks double in a year: 105.9, 112.1, 118.6 and 125.6 after each 30 days.
    needs = [
        active + fewest_racks(active, 0.99, rack_is_short()) for active in (106, 113, 119, 126)
    ]
    assert [(o.order_by, o.racks, o.arrives_on, o.is_late) for o in found.orders] == [
        (START, needs[1] - 110, date(2026, 2, 15), True),
        (date(2026, 1, 16), needs[2] - needs[1], date(2026, 3, 2), False),
        (date(2026, 2, 15), needs[3] - needs[2], date(2026, 4, 1), False),
    ]
    assert [period.probability >= 0.99 for period in found.periods] == [False, False, True, True]
    assert (found.racks_on_hand, found.spare_racks_on_hand) == (110, 10)
    # For 30 days the jobs fill 106 of the 110 racks, and for the next 15 they don't fit.
    assert found.cover_until_delivery == pytest.approx(
        stats.binom.cdf(4, 110, rack_is_short()) * 30 / 45, abs=1e-3
    )


def test_wear_out_brings_an_order_that_a_constant_rate_would_not():
    # Faults by age t are (t / 100)², so the daily rate is 0.02 at 100 days and grows in proportion.
    fit = Weibull(
        2, 2, 2, 100, 100, 100, "wear_out", 99, 0, 0, 150, 100, ((0, 0), (0, 0)), [], True
    )
    ageing = Ageing("", fit, 0.02, [(85, 1.0)])
    spare = fewest_racks(100, 0.99, rack_is_short())
    demand, outlook = Demand([6400], NVL72), Outlook(START, 90, 0, 0, spare)
    assert plan_orders(demand, textbook(), outlook).orders == []
    found = plan_orders(demand, textbook(), outlook, ageing=ageing)
    assert [period.rate_factor for period in found.periods] == pytest.approx([1, 1.3, 1.6])
    assert found.racks_to_order == fewest_racks(100, 0.99, rack_is_short(0.048 / 1.048)) - spare
    assert "carried on to 175 days" in found.notes[-1]
    new = plan_orders(demand, textbook(), replace(outlook, growth_per_year=50), ageing=ageing)
    assert new.periods[0].rate_factor < 0.8


def test_early_failures_fade_no_further_than_was_seen():
    # Faults by age t are (t / 100)^0.5, and the oldest node was 100 days old: 0.2 in its last 36.
    fit = Weibull(
        0.5, 0.5, 0.5, 100, 100, 100, "infant_mortality", 99, 0, 0, 100, 100, ((0, 0), (0, 0)), [], True
    )  # fmt: skip
    assert Ageing("", fit, 0.01).rate_factor([(900, 1.0)], 36)[0] == pytest.approx(0.2 / 0.36)
