import json

from streamlit.testing.v1 import AppTest

from tests.support import cli


def test_the_stragglers_and_stutters_are_the_planted_ones(demo):
    truth = json.loads((demo.root / "simulated" / "truth.json").read_bytes())
    found = cli("performance", "stragglers", "--jobs", 10**6, "--json", workspace=demo).json
    named = {each["node"] for each in found["stragglers"] if each["node"]}
    assert set() < named <= {each["node"] for each in truth["stragglers"]}
    tails = {(job["cluster"], job["job_id"]) for job in found["slow_jobs"] if job["has_slow_tail"]}
    assert set() < {(each["cluster"], each["job_id"]) for each in truth["stutters"]} <= tails


def test_the_page_shows_what_the_command_names(demo):
    def page(root):
        from fleetgauge.analytics import Scope
        from fleetgauge.app.dashboard.views import performance
        from fleetgauge.warehouse import Warehouse

        with Warehouse.open(root) as warehouse:
            performance.show(warehouse, Scope())

    shown = AppTest.from_function(page, args=(str(demo.root),), default_timeout=120).run()
    found = cli("performance", "stragglers", "--json", workspace=demo).json["stragglers"]
    assert not shown.exception
    assert list(shown.dataframe[0].value["Cluster"]) == [each["cluster"] for each in found]
