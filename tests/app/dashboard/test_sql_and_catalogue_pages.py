import os

from streamlit.testing.v1 import AppTest

from fleetgauge.app.cookbook import recipes
from fleetgauge.app.document.streamlit_text import plain
from tests.support import cli


def page(name, workspace):
    def script(name, root):
        import importlib

        from fleetgauge.analytics import Scope
        from fleetgauge.warehouse import Warehouse

        with Warehouse.open(root) as warehouse:
            importlib.import_module(f"fleetgauge.app.dashboard.views.{name}").show(
                warehouse, Scope()
            )

    shown = AppTest.from_function(
        script, args=(name, os.fspath(workspace.root)), default_timeout=120
    ).run()
    assert not shown.exception
    return shown


def test_the_sql_page_runs_a_question_and_refuses_a_write(small):
    shown = page("sql", small)
    shown.selectbox("sql_recipe").select("Which racks lost the most node-hours?").run()
    assert shown.text_area("sql_query").value in [recipe.query for recipe in recipes()]
    shown.button[0].click().run()
    assert shown.dataframe[0].value.to_numpy().tolist() == [
        ["east", "r2", 1, 24],
        ["east", "r1", 2, 16],
    ]
    shown.text_area("sql_query").input("drop table dim_nodes")
    shown.button[0].click().run()
    assert "only" in shown.error[0].value


def test_the_sql_page_describes_every_table(small):
    shown = page("sql", small)
    listed = shown.dataframe[0].value.set_index("Table")
    assert listed.loc["site_usage"].tolist() == [2, "One row per account."]
    assert listed.index[listed["Holds"] == ""].tolist() == ["site_days", "site_shares"]
    shown.selectbox[1].select("dim_nodes").run()
    meanings = shown.dataframe[0].value["Meaning"].tolist()
    assert meanings
    assert [text for text in meanings if not text or "{{" in text] == []


def test_data_quality_shows_what_check_and_sources_print(small):
    shown = page("data_quality", small)
    check = cli("check", "--json", workspace=small).json
    said = " ".join(text.value for text in (*shown.warning, *shown.info, *shown.markdown))
    assert len(shown.warning) == sum(found["fails_check"] for found in check["findings"]) > 0
    assert [found for found in check["findings"] if plain(found["message"]) not in said] == []
    tables = {frame.value.columns[0]: frame.value for frame in shown.dataframe}
    assert tables["Source"]["Rows"].sum() == 28
    assert len(tables["Id"]) == 6
    ((file, line, reason, text),) = tables["File"].to_numpy().tolist()
    assert (os.path.split(file)[1], line, text) == (
        "faults.csv",
        6,
        "east,n2,last Tuesday,,hbm,=cmd(),false",
    )
    assert "'last Tuesday' is not a time" in reason


def test_with_no_data_both_say_what_to_ingest(empty):
    for name in ("sql", "data_quality"):
        assert "Ingest job records" in page(name, empty).info[0].value
