import os

from streamlit.testing.v1 import AppTest

from fleetgauge.app.cookbook import recipes
from fleetgauge.app.document import as_csv
from fleetgauge.app.document.as_streamlit import message
from fleetgauge.app.topics.sql import result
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


def test_a_result_keeps_every_digit_and_text_stays_text(small):
    query = (
        "select 9007199254740993 as n, 0.1::double + 0.2 as x, '1631499175570' as serial, null as y"
    )
    printed = cli("sql", query, workspace=small).stdout.splitlines()[-1]
    assert printed.split() == ["9007199254740993", "0.30000000000000004", "1631499175570", "NULL"]
    row = [2**53 + 1, 0.1 + 0.2, "007", None]
    lines = as_csv.render(result.table(["n", "x", "serial", "y"], [row])).decode().splitlines()
    assert lines[1] == "9007199254740993,0.30000000000000004,007,"
    none = cli("sql", "select 1 as a, 2 as b where false", workspace=small).stdout
    assert none == "No rows. The columns are a, b.\n"


def test_a_long_result_says_how_many_rows_its_download_has(small):
    shown = page("sql", small)
    shown.text_area("sql_query").input("from range(1200)")
    shown.button[0].click().run()
    assert shown.dataframe[0].value["range"].tolist() == list(range(1000))
    captions = [each.value for each in shown.caption]
    assert "The first 1,000 of 1,200 rows. The download has all." in captions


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
    said = [text.value for text in shown.markdown]
    problems = [text for text in said if text.startswith("Problem")]
    assert len(problems) == sum(found["fails_check"] for found in check["findings"]) > 0
    assert "can skew the figures" in shown.warning[0].value
    messages = [message(found["message"]) for found in check["findings"]]
    assert [text for text in messages if text not in " ".join(said)] == []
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
