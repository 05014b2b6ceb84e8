"""From files to `survival`, `scorecard` and the page. fleet.py has the histories."""

from datetime import date

import pytest
from scipy import stats
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics import Scope
from fleetgauge.analytics.spares import load_ageing
from tests.support import cli, values

SPELLS = """
    select unit, units, epoch(born_at - t) / 86400, epoch(started_at - t) / 86400,
        epoch(ended_at - t) / 86400, failed
    from fct_hardware_spells, (select timestamp '2026-01-01' as t)
    where kind = ? and cluster = ? order by unit, started_at
"""


def ask(fleet, command):
    return cli(*command.split(), workspace=fleet.workspace)


def test_a_swapped_gpu_is_a_new_unit_and_its_neighbours_age_on(fleet):
    assert values(fleet, SPELLS, "gpu", "small") == [
        ("a gpu 2", 1, -50, 0, 10, True),
        ("a gpu 2 #2", 1, 11, 12, 40, True),
        ("a gpu 2 #3", 1, 41, 41, 60, False),
        ("a gpu 2 #3", 1, 41, 61, 100, False),
        *(
            ("a other gpus", 3, -50, *span, False)
            for span in ((0, 10), (12, 40), (41, 60), (61, 100))
        ),
        ("b gpu 0", 1, 20, 20, 80, False),
        ("b gpu 0 #2", 1, 80, 80, 100, False),
        ("b other gpus", 3, 20, 20, 100, False),
        ("c other gpus", 2, 0, 0, 30, False),
        ("c other gpus #2", 2, 34, 35, 100, False),
    ]
    assert values(fleet, SPELLS, "node", "small")[-2:] == [
        ("c", 1, 0, 0, 30, True),
        ("c #2", 1, 34, 35, 100, False),
    ]


def test_gpus_have_their_nodes_time_and_each_gpu_fault_once(fleet):
    (nodes, gpus) = values(
        fleet,
        """select sum(epoch(ended_at - started_at) * if(kind = 'node', gpus, units)),
            count_if(failure_class in ('gpu', 'hbm'))
        from fct_hardware_spells join dim_nodes using (cluster, node)
        where kind in ('node', 'gpu') group by kind""",
    )
    assert nodes == gpus


def test_a_whole_rack_going_down_is_no_failure_of_its_nodes(fleet):
    query = "select node, count(*) from fct_hardware_spells where cluster = 'racks' and kind = 'node' and failed"
    assert values(fleet, f"{query} group by 1 order by 1") == [
        ("t0", 1),  # It flapped four times.
    ]


def test_a_part_fails_when_it_comes_out_unless_that_was_planned(fleet):
    assert values(fleet, "select node from dim_parts where serial = '666'") == [
        ("a",)
    ]  # Seen only in a log.
    assert values(fleet, SPELLS, "part", "small") == [
        ("compute-tray T2", 1, 34, 34, 100, False),
        ("gpu 008", 1, 11, 11, 41, True),
        ("gpu 009", 1, 41, 41, 100, False),
        ("gpu 501", 1, 20, 25, 80, False),
        ("gpu 502", 1, 80, 80, 100, False),
        ("psu P2", 1, 30, 30, 70, False),
        ("psu P3", 1, 70, 70, 100, False),
    ]


def test_a_sheet_that_gives_only_days_blames_the_part_that_came_out(fleet):
    assert values(fleet, SPELLS, "gpu", "days") == [
        ("d gpu 0", 1, 0, 0, 10.5, True),
        ("d gpu 0 #2", 1, 10.5, 10.75, 100, False),
    ]
    assert values(fleet, SPELLS, "part", "days") == [
        ("dimm D1", 1, 30, 30, 100, False),
        ("dimm D2", 1, 30, 30, 100, False),
        ("fan F2", 1, 20, 20, 20, True),
        ("fan F3", 1, 20, 20, 100, False),
        ("gpu G2", 1, 10, 10, 100, False),
    ]
    (fault,) = ask(fleet, "supplier Daily --json").json["faults"]
    assert fault["serials_removed"] == "G1"


def test_a_link_is_watched_while_up_and_a_flurry_is_one_failure(fleet):
    assert values(fleet, SPELLS, "link", "fabric") == [
        ("h ib0", 1, None, 0, 100, False),
        ("h ib1", 1, None, 0, 10, True),
        ("h ib1", 1, None, 11, 90, True),
        ("h ib2", 1, None, 51, 100, False),
    ]


@pytest.mark.parametrize(
    ("options", "units", "failures", "days"),
    [
        ("--units nodes --cluster small", 4, 4, 96 + 80 + 95),
        ("--units nodes --cluster small --class HBM --class host", 4, 2, 96 + 80 + 95),
        ("--units nodes --where node=a --from 2026-01-11 --to 2026-02-10", 1, 1, 28),
        ("--units gpus --where manufacturer=acme", 11, 2, 4 * 96 + 4 * 80),
        ("--units parts --where part=psu --where part=compute-tray", 3, 0, 136),
        ("--units links", 3, 2, 238),
        ("--cluster lab", 6, 3, 140),
        ("--cluster lab --entry entry_days", 6, 3, 125),
    ],
)
def test_counts_and_exposure(fleet, options, units, failures, days):
    run = ask(fleet, f"survival --json {options}")
    (group,) = run.json["groups"]
    assert (group["units"], group["failures"]) == (units, failures)
    assert group["unit_years"] * 365.25 == pytest.approx(days, abs=1e-4)
    assert group["statement"].startswith("Too few failures")
    assert group["statement"] in ask(fleet, f"survival {options}").stdout


def test_a_small_table_gets_curves_and_classes_but_no_ratio(fleet):
    found = ask(fleet, "survival --cluster lab --by batch --entry entry_days --at 30d --json").json
    odd, x, unknown = found["groups"]
    assert (odd["group"], unknown["group"], x["hazard_ratio"]) == ("<b>y</b>", None, None)
    assert x["survival"]["30d"] == pytest.approx(2 / 3 * 1 / 2)
    shares = {risk["cause"]: risk["incidence"]["30d"]["value"] for risk in x["competing_risks"]}
    assert shares == pytest.approx({"fan": 1 / 3, "board": 1 / 3})
    assert found["proportional_hazards"]["statement"].startswith("Too few failures")


def test_the_planted_maker_and_infant_mortality_are_found(fleet):
    options = "--by manufacturer --reference Good --adjust building --cluster planted --json"
    bad, good, new = ask(fleet, f"survival {options}").json["groups"]
    assert 1 < bad["hazard_ratio_low"] < 2 < bad["hazard_ratio_high"]
    assert new["hazard_ratio_low"] < good["hazard_ratio"] == 1 < new["hazard_ratio_high"]
    for group in (bad, good, new):
        assert group["weibull"]["shape_low"] < 0.5 < group["weibull"]["shape_high"] < 1
        assert "burn-in would avoid" in group["statement"]


def test_the_scorecard_does_not_blame_a_maker_for_being_young(fleet):
    card = ask(fleet, "scorecard --where manufacturer=New --where manufacturer=Good --json").json
    scores = {score["group"]: score for score in card["dimensions"]["manufacturer"]}
    assert scores["New"]["rate_low"] > max(
        1.5 * scores["Good"]["rate"], scores["Good"]["rate_high"]
    )
    assert {s["verdict"] for group in card["dimensions"].values() for s in group} == {"undecided"}
    run = ask(fleet, "scorecard --cluster planted")
    assert run.stdout.startswith("Manufacturer Bad fails 2.")
    assert "no column platform" in run.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(
            (f"--at {age}", "as in 90d")
            for age in ("3", "0d", "-1d", "nany", "1e400y", "5m", "999y")
        ),
        ("--by colour", "no column 'colour'; use batch"),
        ("--where batch", "COLUMN=VALUE"),
        ("--where batch=z", "there is <b>y</b>, "),
        ("--units racks", "use lifetimes, nodes"),
        ("--units nodes --class rust", "no class rust"),
        ("--units nodes --entry x", "for lifetimes"),
        ("--units nodes --by node", "narrow it"),
        ("--units links --class gpu", "have no class"),
        ("--from 2026-01-01", "need a started_at"),
        ("--by batch --reference z", "no value of batch"),
        ("--by batch --adjust batch", "both compared"),
        ("--adjust batch", "add --by"),
    ],
)
def test_a_bad_option_gets_one_sentence(fleet, options, words):
    run = ask(fleet, f"survival {options}")
    assert (run.exit_code, run.stdout, len(run.errors)) == (2, "", 1)
    assert words in run.errors[0]


def test_a_period_with_nothing_in_it_says_so(fleet):
    for command, key in (("survival", "groups"), ("scorecard", "dimensions")):
        run = ask(fleet, f"{command} --units nodes --from 2030-01-01 --json")
        assert (run.exit_code, len(run.json[key])) == (0, 0)
        assert "No nodes of that choice" in run.stderr


def page(root):
    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.views import survival
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        survival.show(warehouse, Scope())


def test_the_page_shows_every_kind_of_unit(fleet):
    app = AppTest.from_function(page, args=(str(fleet.workspace.root),), default_timeout=120).run()
    for kind in ("links", "parts", "nodes"):
        assert not app.exception
        assert len(app.dataframe) >= 2
        app.selectbox[0].set_value(kind).run()
    assert any("Manufacturer Bad fails" in text.value for text in app.markdown)


def test_the_page_takes_a_reference_and_a_condition(fleet):
    app = AppTest.from_function(page, args=(str(fleet.workspace.root),), default_timeout=120).run()
    app.selectbox[0].set_value("nodes").run()
    app.text_input[1].input("cluster=planted")
    app.text_input[0].input("Good").run()
    groups = ask(
        fleet, "survival --by manufacturer --cluster planted --reference Good --json"
    ).json["groups"]
    shown = app.dataframe[0].value
    assert list(shown["manufacturer"]) == [group["group"] for group in groups]
    assert list(shown["Hazard ratio"]) == pytest.approx([group["hazard_ratio"] for group in groups])


def test_the_page_with_no_units_says_what_to_ingest(empty):
    app = AppTest.from_function(page, args=(str(empty.root),), default_timeout=120).run()
    assert "Ingest an inventory" in app.info[0].value


def test_a_pack_has_the_scorecards_ratio(fleet):
    options = "--cluster planted --class gpu --json"
    pack = ask(fleet, f"supplier Bad {options}").json
    bad = ask(fleet, f"scorecard {options}").json["dimensions"]["manufacturer"][0]
    assert (pack["ratio_verdict"], pack["ratio"]) == ("worse", pytest.approx(bad["ratio"]))
    assert pack["ratio_low"] < 2 < pack["ratio_high"]


def test_a_count_has_the_interval_that_status_gives_it(fleet):
    found = ask(fleet, "survival --cluster planted --json").json["overall"]
    ((dispersion,),) = values(fleet, "select dispersion from burstiness(null, null, 'planted')")
    count = found["failures"] / dispersion
    low = found["failures_per_unit_year_low"] / found["failures_per_unit_year"]
    assert low == pytest.approx(stats.chi2.ppf(0.025, 2 * count) / 2 / count)


def test_a_plan_starts_from_the_ages_that_its_rate_was_measured_at(fleet):
    start, scope = date(2026, 4, 11), Scope(cluster="planted")
    whole = load_ageing(fleet, start, scope, "h100-nvl8")
    lately = load_ageing(fleet, start, scope, "h100-nvl8", (date(2026, 4, 1), start))
    assert whole.rate_factor(whole.cohorts, 1)[0] < 0.75
    assert lately.rate_factor(lately.cohorts, 1)[0] == pytest.approx(1, abs=0.05)
