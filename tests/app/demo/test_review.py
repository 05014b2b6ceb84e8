"""The review against the other ways to the same figures, and against its dbt exposure."""

from math import ceil, floor

import pytest
from streamlit.testing.v1 import AppTest

from fleetgauge.app.topics.reliability.figures import HEADLINE, Figure
from fleetgauge.warehouse import Warehouse
from tests import exposures
from tests.app.dashboard.test_addresses import opened
from tests.support import cli


def overview(root, first, after):
    from datetime import date

    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.views import overview
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        overview.show(warehouse, Scope(date.fromisoformat(first), date.fromisoformat(after)))


@pytest.mark.parametrize(("name", "week"), [("demo", "2026-W06"), ("trace", "2024-W30")])
@pytest.mark.slow
def test_the_cli_the_dashboard_the_review_and_sql_agree_on_a_week(request, tmp_path, name, week):
    workspace, file = request.getfixturevalue(name), tmp_path / "review.md"

    def run(*arguments):
        return cli(*arguments, "--json", workspace=workspace).json

    review = run("review", "--week", week, "--draft", "--output", file)
    figures = {figure["name"]: figure["value"] for figure in review["headline"]}
    status = run("status", "--from", review["from"], "--to", review["to"])
    # From the marts' own rows, and not by the macros that the other three share.
    (sql,) = run(
        "sql",
        "select sum(interruptions)::int as interruptions, sum(gpu_hours) as gpu_hours, "
        "sum(gpu_hours) / sum(interruptions) as mtbi_gpu_hours, "
        "8192 * 24 * sum(interruptions) / sum(gpu_hours) as per_8k_per_day, "
        "sum(in_service_gpu_hours) / sum(in_service_gpu_hours + down_gpu_hours) as availability, "
        "(select sum(gpu_hours) filter (bucket = 'productive') / sum(gpu_hours) from fct_goodput "
        f"where day >= '{review['from']}' and day < '{review['to']}') as goodput "
        f"from mart_reliability_weekly where week = '{review['from']}'",
    )
    assert sql["interruptions"] > 0
    assert {key: figures.get(key) for key in sql} == pytest.approx(sql)
    assert {key: status[key] for key in sql} == pytest.approx(sql)
    assert {
        d["failure_class"]: d["interruptions"] for d in review["drivers"] if d["interruptions"]
    } == status["by_class"]

    arguments = (str(workspace.root), review["from"], review["to"])
    page = AppTest.from_function(overview, args=arguments, default_timeout=120).run()
    shown = {metric.label: metric.value for metric in page.metric}
    for tile, row, text in (
        ("Interruptions", "Interruptions", f"{sql['interruptions']:,}"),
        ("MTBI (GPU-hours)", "MTBI, in GPU-hours", f"{sql['mtbi_gpu_hours']:,.0f}"),
        (
            "Per 8K GPUs per day",
            "Interruptions per 8K GPUs per day",
            f"{sql['per_8k_per_day']:.2f}",
        ),
        ("Availability", "Availability", f"{sql['availability']:.2%}"),
    ):
        assert shown[tile] == text
        assert f"| {row} | {text} |" in file.read_text()
    if name == "demo":
        low, high = status["goodput_low"], status["goodput_high"]
        assert low < sql["goodput"] < high
        assert shown["Goodput"] == f"{floor(100 * low)}\N{EN DASH}{ceil(100 * high)}%"
        assert f"Goodput was {low:.2%} to {high:.2%}" in file.read_text()
        _agrees_with_the_planners(run, review, figures)


def _agrees_with_the_planners(run, review, figures):
    cover, decision = review["spare_cover"][0], review["decisions"][0]
    plan = run("spares", "plan", "--fleet", "--cluster", cover["cluster"], "--to", review["to"])
    assert cover["needed"] == plan["spare_nodes"] > 0
    name, baseline, candidate = decision["change"]["subject"].values()
    versions = ("--component", name, "--baseline", baseline, "--candidate", candidate)
    compared = run("firmware", "compare", *versions, "--to", review["to"])
    assert decision["action"] == compared["action"]
    assert decision["ratio"]["rate_ratio"] == pytest.approx(compared["rate_ratio"])
    period = f"'{review['from']}', '{review['to']}'"
    (busy,) = run(
        "sql",
        f"select weighted_avg(occupancy, in_service_gpu_hours - standby_gpu_hours) as share from occupancy({period})",
    )
    assert figures["occupancy"] == pytest.approx(busy["share"])


def test_the_demo_publishes_a_review_that_says_it_is_simulated(demo):
    text = (demo.root / "reports" / "review-2026-W10.html").read_text()
    assert '<p class="warning">Simulated data' in text
    assert text.count("<svg") == 5
    assert (demo.root / "reviews" / "2026-W10.json").exists()


@pytest.mark.parametrize("name", exposures.READERS)
def test_an_exposure_lists_what_is_really_read(demo, name):
    """If this fails, `python -m tests.exposures WORKSPACE` mends the lists.

    Some marts are read only where the data calls for them, so one need not be read every time.
    """
    read, declared = exposures.READERS[name](demo.root), exposures.declared()[name]
    assert {"fct_interruptions", "mart_reliability_daily"} <= read
    assert read - declared == set()
    assert declared - exposures.named_in_code() == set()


def test_one_entry_puts_a_figure_in_status_the_overview_and_the_review(demo, monkeypatch, tmp_path):
    monkeypatch.setitem(HEADLINE, "largest_incident", Figure("Largest incident"))
    largest = cli("status", "--json", workspace=demo).json["largest_incident"]
    assert f"  Largest incident     {largest:,}\n" in cli("status", workspace=demo).stdout
    with Warehouse.open(demo.root) as warehouse:
        page = opened(warehouse, "overview", {})
    assert any(f"**Largest incident:** {largest}" in each.value for each in page.markdown)
    cli("review", "--draft", "--output", tmp_path / "review.md", workspace=demo)
    assert "\n| Largest incident | " in (tmp_path / "review.md").read_text()
