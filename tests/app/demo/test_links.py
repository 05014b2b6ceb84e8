import json

from streamlit.testing.v1 import AppTest

from tests.support import cli


def test_the_degraded_links_are_planted_ones(demo):
    truth = json.loads((demo.root / "simulated" / "truth.json").read_bytes())
    planted = {
        (link["node"], str(link["gpu"]), str(link["link"]))
        for ailment in truth["links"]
        if ailment["state"] == "degraded"
        for link in ailment["links"]
    }
    found = cli("hardware", "links", "--state", "degraded", "--json", workspace=demo).json
    assert set() < {(x["node"], x["gpu"], x["link"]) for x in found["links"]} <= planted
    assert found["by_state"]["healthy"] > 1000


def test_the_tab_shows_the_parts_that_the_command_names(demo):
    def page(root):
        from fleetgauge.analytics import Scope
        from fleetgauge.app.dashboard.views import hardware
        from fleetgauge.warehouse import Warehouse

        with Warehouse.open(root) as warehouse:
            hardware.show(warehouse, Scope())

    shown = AppTest.from_function(page, args=(str(demo.root),), default_timeout=120).run()
    assert not shown.radio[0].set_value("NVLinks").run().exception
    parts = cli("hardware", "links", "--json", workspace=demo).json["parts"]
    assert list(shown.dataframe[0].value["Where"]) == [part["place"] for part in parts] != []
