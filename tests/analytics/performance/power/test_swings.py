import pytest

from tests.analytics.performance.power.cases import SEEDS
from tests.support import values


def test_gpus_are_summed_on_a_common_clock_by_rack_and_cluster(site):
    found = values(
        site,
        "select name, gpus, tick_s, swing_w, ramp_up_w_per_s * 30, ramp_down_w_per_s * 30, peak_w, "
        "swing_at::time::string from mart_power_swings_daily where cluster = 'step' order by name",
    )
    assert found == [
        pytest.approx(("r1", 4, 30, 2000, 1000, 2000, 2800, "10:01:00")),
        pytest.approx(("r2", 2, 30, 1000, 1000, 500, 1400, "10:01:00")),
        pytest.approx(("step", 6, 30, 1000, 500, 1000, 3200, "10:01:00")),
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_steady_gpus_never_swing_however_they_come_go_and_miss_samples(site, seed):
    query = (
        "select max(swing_w), max(ramp_up_w_per_s), max(ramp_down_w_per_s) "
        "from mart_power_swings_daily where cluster = ?"
    )
    assert values(site, query, f"steady{seed}") == [pytest.approx((0, 0, 0), abs=1e-9)]


@pytest.mark.parametrize(
    ("cluster", "swing_w", "up_w", "down_w", "peak_w"),
    [
        ("night", 500, 300, 0, 600),
        ("gap", 600, 0, 200, 700),
        ("leaves", 0, 0, 0, 600),
        ("late", 600, 0, 600, 700),
    ],
)
def test_midnight_neither_hides_a_swing_nor_makes_one(site, cluster, swing_w, up_w, down_w, peak_w):
    query = (
        "select max(swing_w), 60 * max(ramp_up_w_per_s), 60 * max(ramp_down_w_per_s), max(peak_w) "
        "from mart_power_swings_daily where cluster = ?"
    )
    assert values(site, query, cluster) == [pytest.approx((swing_w, up_w, down_w, peak_w))]


def test_samples_an_hour_apart_say_nothing_of_swings(site):
    assert values(site, "from mart_power_swings_daily where cluster in ('hourly', 'real')") == []
