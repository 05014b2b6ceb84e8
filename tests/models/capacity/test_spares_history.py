"""What the planner reads from a warehouse, and `spares parts`."""

from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from fleetgauge.analytics import Scope, firmware, spares
from fleetgauge.analytics.spares import ageing
from tests.analytics.spares.fleets import of_single_nodes
from tests.support import cli

pytestmark = pytest.mark.slow


def day(number):
    return datetime(2026, 1, 1) + timedelta(number)


def lines(header, rows):
    return "\n".join([header, *rows]) + "\n"


WINDOW = {"start_date": date(2026, 1, 1), "as_of": day(100)}
# On average, a node of `worn` has had (age / 20 days)² faults.
WEAR = [(i, 20 * (k + (i + 0.5) / 20) ** 0.5) for i in range(20) for k in range(25)]
WORKSPACE_FILES = {
    "catalogues/platforms.csv": "platform,domain_gpus,tray_gpus,slice_gpus\nmini,12,4,8\n"
}
FILES = {
    "inventory.csv": lines("cluster,node,gpus,platform,domain,building,in_service_from", [
        *(f"racks,r{r}n{n},4,Mini,r{r},b{r % 2}," for r in range(4) for n in range(3)),
        *(f"slow,s{i},4,gb200-nvl72,s,," for i in range(18)),
        *(f"worn,w{i},8,h100-nvl8,,,2026-01-01" for i in range(20)),
        *(f"bare,b{i},8,,,old," for i in range(100)),
        *(f"bare,b{i},8,,,new,{day(75)}" for i in range(100, 400)),
    ]),
    "faults.csv": (lines("cluster,node,domain,started_at,ended_at,planned", [
        *(f"racks,r0n0,,{day(d)},{day(d + 1)},false" for d in range(2, 50, 4)),
        f"racks,r0n1,,{day(60)},{day(61)},false",
        f"racks,r0n2,,{day(90)},,false",
        f"racks,r1n0,,{day(20)},{day(30)},true",
        f"racks,,r2,{day(70)},{day(72)},false",
        *(f"racks,r3n{n},,{day(80 + n / 1440)},{day(81)},false" for n in range(3)),
        f"slow,s0,,{day(9)},{day(30)},false",
        *(f"slow,s{n},,{day(10 + n / 1440)},{day(11)},false" for n in range(1, 18)),
        *(f"slow,s1,,{day(50 + n / 1440)},{day(50 + (n + 0.1) / 1440)},false" for n in range(18)),
        *(f"worn,w{i},,{day(age)},{day(age + 0.01)},false" for i, age in WEAR),
    ]), WINDOW),
    "repairs.csv": lines("cluster,node,part,repaired_at,released_at,serial_out,serial_in", [
        f"racks,r0n1,gpu,{day(60.5)},{day(64)},a,b",
        *(f"racks,r1n1,optic,{day(d)},,," for d in range(0, 100, 11)),
        f"racks,r1n1,cable,{day(5)},,same,same",
        f"worn,w1,fan,{day(5)},,,",
        f"bare,b0,fan,{day(0)},,,",
        *(f"bare,b100,fan,{day(75 + 2.5 * n + 2)},,," for n in range(10)),
    ]),
    "firmware.csv": lines("cluster,node,component,version,installed_at", [
        *(f"worn,w{i},vbios,1,{day(0)}" for i in range(15)),
        *(f"worn,w{i},vbios,2,{day(50)}" for i in range(10)),
    ]),
}  # fmt: skip
RACKS = Scope(cluster="racks")


def spans(history):
    return sorted(
        history.outages[["start", "end", "is_open"]].round(2).itertuples(index=False, name=None)
    )


def test_quarantine_counts_and_planned_work_does_not(warehouse):
    history = spares.load_history(warehouse, RACKS)
    assert (history.days, history.at_end("nodes"), history.exposure()) == (100, 12, 1200)
    assert spans(of_single_nodes(history)) == [
        *((d, d + 1, False) for d in range(2, 50, 4)),
        (60, 64, False),
        (90, 100, True),
    ]


def test_a_domain_fault_is_one_however_it_is_listed(warehouse):
    domains = spares.load_history(warehouse, RACKS).of_domains()
    assert spans(domains) == [(70, 72, False), (80, 81, False)]
    assert (domains.exposure(), list(domains.outages["struck"])) == (400, [3, 3])


def test_a_domain_fault_is_one_though_drains_straggle_and_a_node_was_down_already(warehouse):
    # One node that fails 18 times in a row is none.
    domains = spares.load_history(warehouse, Scope(cluster="slow")).of_domains()
    assert (spans(domains), list(domains.outages["struck"])) == ([(10, 11, False)], [17])


@pytest.mark.parametrize("days", [47, 62, 71])
def test_an_earlier_date_knows_nothing_of_later_ends(warehouse, days):
    then = spares.load_history(warehouse, Scope(to_day=day(days).date(), cluster="racks"))
    assert spans(then) == spans(spares.load_history(warehouse, RACKS).until(days))
    assert then.outages["is_open"].sum() == {47: 0, 62: 1, 71: 3}[days]


def test_a_node_that_is_down_throughout_still_counts(warehouse):
    history = spares.load_history(warehouse, Scope(from_day=day(95).date(), cluster="racks"))
    assert spans(history.with_own_outages()) == [(0, 5, True)]


def test_the_macros_find_a_platform_as_the_inventory_spells_it(warehouse):
    assert len(warehouse.rows("from spares_nodes(only_platform := 'Mini')")) == 4 * 3


def test_a_plan_for_an_added_platform_rests_on_its_own_nodes(warehouse):
    found = cli(
        "spares",
        "plan",
        "--active-gpus",
        80,
        "--platform",
        "MINI",
        "--json",
        workspace=warehouse.workspace,
    ).json
    basis = found["basis"]
    assert (
        found["active_racks"],
        basis["clusters"],
        basis["outages"],
        basis["domain_outages"],
    ) == (10, ["racks"], 14, 2)
    assert basis["mtbi_gpu_hours"] == pytest.approx((1200 - 26) * 4 * 24 / 14)
    assert (basis["source"], basis["domain_source"]) == ("history", "history")


def test_a_fleet_with_no_history_is_planned_on_the_defaults(warehouse):
    run = cli(
        "spares", "plan", "--fleet", "--cluster", "bare", "--json", workspace=warehouse.workspace
    )
    assert (run.json["nodes"], run.json["basis"]["source"], run.json["basis"]["outages"]) == (
        400,
        "defaults",
        None,
    )
    assert "uses defaults" in run.stderr


def test_a_plan_across_clusters_says_what_it_assumes(warehouse):
    run = cli("spares", "plan", "--fleet", "--target", 0.9, workspace=warehouse.workspace)
    assert "of 50 for 90% cover" in run.stdout
    assert "leaves out 400" in run.stderr
    assert "racks, slow, worn share their spares" in run.stderr


def test_an_order_follows_the_fitted_wear(warehouse):
    options = [
        "--platform",
        "h100-nvl8",
        "--active-gpus",
        8000,
        "--start",
        day(100).date(),
        "--repair-hours",
        1,
        "--horizon-days",
        90,
    ]
    found = cli("spares", "order", *options, "--json", workspace=warehouse.workspace).json
    # A node's daily rate is its age over 200, whichever days the plan's own rate is measured on.
    rate = 8 * 24 / found["basis"]["mtbi_gpu_hours"]
    assert [period["rate_factor"] * rate for period in found["periods"]] == pytest.approx(
        [115 / 200, 145 / 200, 175 / 200], rel=0.05
    )
    assert found["periods"][-1]["racks_needed"] > found["periods"][0]["racks_needed"]


def test_parts_by_site(warehouse):
    run = cli("spares", "parts", "--lead-days", 10, "--json", workspace=warehouse.workspace)
    rows = [
        (p["cluster"], p["building"], p["part"], p["used"], p["days"], p["stock"])
        for p in run.json["parts"]
        if p["cluster"] != "bare"
    ]
    # Optics on order have a mean near 1.15: at most 2 for 88% of repairs, and at most 3 for 96%.
    assert rows == [
        ("racks", "b0", "gpu", 1, 100, 2),
        ("racks", "b1", "optic", 10, 100, 4),
        ("worn", None, "fan", 1, 1, None),
    ]
    assert "under 14 days" in run.stderr
    assert (
        "Stage 6 parts"
        in cli(
            "spares",
            "parts",
            "--lead-days",
            10,
            "--cluster",
            "racks",
            workspace=warehouse.workspace,
        ).stdout
    )


def test_a_site_that_opened_late_is_stocked_for_its_own_days(warehouse):
    new, old = spares.plan_stock(warehouse, 10, 0.95, Scope(cluster="bare"))
    assert (new.days_at_size, new.lead_time_demand, new.dispersion) == pytest.approx((25, 4, 1))
    assert (old.days_at_size, old.lead_time_demand) == pytest.approx((100, 0.1))


def test_a_platform_that_the_fleet_lacks_starts_new_if_age_is_the_cause(warehouse, monkeypatch):
    def cohorts(platform):
        return spares.load_ageing(warehouse, day(100).date(), worn, platform).cohorts

    worn = Scope(cluster="worn")
    # Its nodes are one batch, so their rise may be the calendar's.
    assert cohorts("gb300-nvl72") == [(100, 1)]
    hazard = ageing.node_hazard(warehouse, worn)
    by_age = replace(hazard, fit=replace(hazard.fit, pattern="wear_out"))
    monkeypatch.setattr(ageing, "node_hazard", lambda *_: by_age)
    assert (cohorts("h100-nvl8"), cohorts("gb300-nvl72")) == ([(100, 1)], [(0, 1)])


def test_a_rollout_does_not_gain_again_what_the_history_already_has(warehouse, monkeypatch):
    monkeypatch.setattr(firmware, "rate_ratio", lambda *_: firmware.Ratio(1, 1, 1, 1, 0.5, 0.2, 2))
    model = spares.platform_model(warehouse, spares.find_platform(warehouse.workspace, "h100-nvl8"))
    found = spares.measure_rollout(warehouse, firmware.Subject("vbios", "1", "2"), model, Scope())
    # Of 20 nodes, 15 have the component, and 10 had the new version for half of the time.
    assert (found.factor, found.worst_factor) == pytest.approx((12.5 / 17.5, 35 / 25))


@pytest.mark.parametrize(
    "command", [["parts"], ["backtest"], ["plan", "--fleet"], ["order", "--active-gpus", 8]]
)
def test_an_unknown_cluster_is_refused(warehouse, command):
    run = cli("spares", *command, "--cluster", "nowhere", workspace=warehouse.workspace)
    assert (run.exit_code, len(run.errors)) == (2, 1)
