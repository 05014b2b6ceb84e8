import json
from collections import defaultdict

import pytest
from streamlit.testing.v1 import AppTest

from fleetgauge.warehouse import Warehouse
from tests.support import cli, reference_data, values


def test_the_real_trace_fails_again_as_its_events_say(trace):
    """Counted from the trace's events, with a node back once none of its faults is open.

    Only which outages were flaps or shared faults is taken from the warehouse.
    """
    with Warehouse.open(trace.root) as warehouse:
        query = (
            "select node, list(is_own_fault order by failed_at) from fct_node_failures group by 1"
        )
        is_own = {node: iter(flags) for node, flags in values(warehouse, query)}
    events = json.loads(reference_data("infinitehbd/fault_trace.json").read_text())
    open_faults, starts, ends, counts = defaultdict(int), defaultdict(list), [], {}
    for event in sorted(events, key=lambda e: (e["event_time"], e["event_type"] == "fault_end")):
        node, step = event["node_id"], 1 if event["event_type"] == "fault_start" else -1
        if not open_faults[node]:
            counts[node] = next(is_own[node])
            starts[node] += [event["event_time"]] * counts[node]
        open_faults[node] += step
        if not open_faults[node] and counts[node]:
            ends.append((node, event["event_time"]))
    again = [any(end < s <= end + 7 for s in starts[node]) for node, end in ends if end + 7 <= 349]
    found = cli("hardware", "repairs", "--json", workspace=trace).json
    assert (found["failed_again"]["count"], found["failed_again"]["of"]) == (sum(again), len(again))
    assert found["failed_again"]["share"] == pytest.approx(0.30, abs=0.005)
    assert found["failed_again_by_chance"] == pytest.approx(0.03, abs=0.005)


def test_the_page_shows_what_the_commands_say(trace):
    def page(root):
        from fleetgauge.analytics import Scope
        from fleetgauge.app.dashboard.views import hardware
        from fleetgauge.warehouse import Warehouse as Opened

        with Opened.open(root) as warehouse:
            hardware.show(warehouse, Scope())

    shown = AppTest.from_function(page, args=(str(trace.root),), default_timeout=120).run()
    assert not shown.exception
    listed = [each["node"] for each in cli("actions", "--json", workspace=trace).json]
    assert list(shown.dataframe[0].value["Node"]) == listed != []
