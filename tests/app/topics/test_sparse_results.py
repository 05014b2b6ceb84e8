"""Pages of results in which figures are unknown or missing, made by hand."""

import json
from types import SimpleNamespace

import duckdb
import pandas as pd
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics import Loss
from fleetgauge.app import wording
from fleetgauge.app.dashboard import notices
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.topics.goodput import ledger
from fleetgauge.app.topics.reliability import change


def page(show, *arguments):
    def script(show, arguments):
        show(*arguments)

    app = AppTest.from_function(script, args=(show, arguments), default_timeout=120).run()
    assert not app.exception
    return app


def test_a_fleet_too_small_for_a_daily_rate_is_told_so():
    rates = SimpleNamespace(basis="allocated", target_per_8k_per_day=2)
    unknown = ("observed_from", "observed_to", "per_8k_per_day", "per_8k_low", "per_8k_high")
    days = pd.DataFrame([{"basis": "allocated", **dict.fromkeys(unknown)}])
    app = page(as_streamlit.show, change.blocks(rates, None, None, days, "day"))
    assert "No day has enough GPU" in app.caption[-1].value


def test_losses_of_unknown_size_are_counted_and_drawn():
    losses = SimpleNamespace(lost_by_class=[Loss("hbm", 3, None, None)], lost_by_owner=[])
    app = page(as_streamlit.show, ledger.loss_blocks(losses))
    assert list(app.dataframe[0].value["Interruptions"]) == [3]
    (chart,) = app.get("vega_lite_chart")
    assert json.loads(chart.proto.spec)["layer"][0]["encoding"]["x"]["scale"]["domain"] == [0, 1]


def test_a_page_gives_the_estimate_within_a_range_of_goodput():
    shares = {"goodput": 0.85, "goodput_low": 0.8, "goodput_high": 0.9, "measured_share": 0}
    team = SimpleNamespace(name="t", runs=1, total_gpu_hours=10, target=None, **shares)
    columns = dict(ledger.groups_table("team", [team], is_wide=True).columns)
    assert [columns[name][0].text for name in ("Goodput", "Estimate")] == [
        "80.00% to 90.00%",
        "85.00%",
    ]


def test_a_page_of_all_the_data_labels_simulated_files_that_name_no_cluster():
    with duckdb.connect() as tables:
        tables.sql("create table dim_clusters (cluster varchar, simulated boolean)")
        tables.sql("create table dim_sources as select true as simulated")
        warehouse = SimpleNamespace(rows=lambda *query: tables.execute(*query).fetchall())
        assert page(notices.begin, "SQL", warehouse).info[0].value == wording.SIMULATED


def test_what_to_ingest_shows_a_name_as_code():
    assert "a `faults` table" in page(notices.show_empty, "None.", "a `faults` table").info[0].value
