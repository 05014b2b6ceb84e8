from datetime import date

import pytest

from fleetgauge.analytics import Scope
from fleetgauge.analytics.fleet_map import MOST_CELLS, Place, fleet_map
from fleetgauge.app.topics.fleet_map.charts import MEASURES
from tests.app.dashboard.site import WIDE_RACKS


def test_racks_by_hand_with_planned_work_left_out(site):
    worst = fleet_map(site, Scope(cluster="mix")).worst
    assert worst[["unit", "down_share", "faults", "fault_rate", "nodes_down"]].values.tolist() == [
        ["r2", pytest.approx(20 / 96), 1, 250, 1],
        ["r1", pytest.approx(6 / 96), 1, 250, 0],
        ["x1", 0, 0, 0, 0],
    ]


def test_the_map_follows_the_period_and_the_platform(site):
    worst = fleet_map(site, Scope(to_day=date(2026, 3, 2), platform="a")).worst
    assert worst[["cluster", "unit", "down_share"]].values.tolist() == [
        ["idle", "r1", 12 / 24],
        ["mix", "r1", 6 / 48],
    ]


def test_many_racks_share_cells_and_each_is_in_one(site):
    found = fleet_map(site, Scope(cluster="wide"), most_units=5)
    assert len(found.cells) <= MOST_CELLS
    assert (found.cells["nodes"].sum(), len(found.worst)) == (WIDE_RACKS, 5)
    assert found.worst["unit"][0] == "r1000"
    cell = found.cells.iloc[3]
    inside = fleet_map(site, Scope(), Place("wide", "south", None, cell["first"], cell["last"]))
    assert list(inside.cells["first"]) == ["r10", "r11", "r12"]


def test_unknown_is_not_drawn_as_healthy():
    bands = [MEASURES["Time down"].band(value) for value in (None, 0, 1e-9, 0.02, 1)]
    assert bands == ["unknown", "none", "under 0.5%", "2.0% to 5.0%", "5.0% or more"]
