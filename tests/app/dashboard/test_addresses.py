"""What an address shows, without a browser."""

from datetime import date

import pytest
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics import Scope
from fleetgauge.app.dashboard.access import READ_ONLY_VARIABLE
from fleetgauge.app.dashboard.navigation import find_views
from fleetgauge.app.serving.visitors import Visitor
from fleetgauge.warehouse import UsageError
from tests.support import values


def script(root, name):
    import importlib

    import streamlit as st

    from fleetgauge.app.dashboard.address import AddressError
    from fleetgauge.app.dashboard.filters import choose_scope
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        try:
            st.session_state["scope"] = scope = choose_scope(warehouse)
            if name:
                view = importlib.import_module(f"fleetgauge.app.dashboard.views.{name}")
                view.show(warehouse, scope)
        except AddressError as error:
            st.text(str(error))


def opened(site, name, query, visitor=None):
    app = AppTest.from_function(script, args=(str(site.workspace.root), name), default_timeout=120)
    app.query_params.update(query)
    if visitor:
        app.session_state["visitor"] = visitor
    assert not app.run().exception
    return app


def day(number):
    return date(2026, 3, number)


@pytest.mark.parametrize(
    ("query", "scope"),
    [
        ({}, Scope(day(1), day(3))),
        ({"days": "1", "platform": "b"}, Scope(day(2), day(3), None, "b")),
        ({"days": "28", "cluster": "idle"}, Scope(day(1), day(2), "idle")),
        ({"from": "2026-03-20"}, Scope(day(20), day(21))),
        ({"to": "2026-03-01", "cluster": ""}, Scope(date(2026, 2, 28), day(1))),
    ],
)
def test_an_address_gives_a_scope(site, query, scope):
    assert opened(site, None, query).session_state["scope"] == scope


@pytest.mark.parametrize(
    ("name", "query", "words"),
    [
        (None, {"cluster": "nope"}, "cluster=nope, but there is no such cluster"),
        (None, {"cluster": "mix", "platform": "c"}, "there is a, b."),
        (None, {"from": "3/1/26"}, "write it as 2026-03-01"),
        (None, {"from": "9999-12-31"}, "no date from 1970"),
        (None, {"from": "2026-03-02", "to": "2026-03-02"}, "the end is excluded"),
        (None, {"days": "²"}, "no whole number"),
        (None, {"days": "9" * 5000}, "99..., but that is no whole number"),
        (None, {"days": "7", "to": "2026-03-02"}, "one or the other"),
        ("interruptions", {"class": "x"}, "no such class"),
        ("interruptions", {"id": "x"}, "no interruption has that id"),
        ("hardware", {"section": "x"}, "there is actions, repeat-offenders"),
        ("performance", {"section": "x"}, "there is stragglers, throughput, checks"),
        ("goodput", {"run": "x"}, "no run has that id"),
        ("fleet_map", {"node": "x"}, "names no one node"),
    ],
)
def test_a_bad_address_gets_a_plain_message(site, name, query, words):
    assert words in opened(site, name, query).text[0].value


def test_a_choice_goes_into_the_address_and_drops_what_no_longer_fits(site):
    app = opened(site, None, {"platform": "b", "days": "7"})
    app.selectbox[0].select("idle").run()
    assert app.session_state["scope"] == Scope(day(1), day(2), "idle")
    app.selectbox[0].select("mix").run().date_input[0].set_value(day(2)).run()
    assert app.session_state["scope"] == Scope(day(2), day(3), "mix")
    assert set(app.query_params) == {"cluster", "from", "to"}


@pytest.mark.parametrize("name", [view.name for view in find_views()])
def test_every_page_takes_a_platform_that_is_part_of_a_cluster(site, name):
    """An analysis that was handed a platform it can't honour would raise."""
    app = opened(site, name, {"platform": "b"})
    said = [each.value for each in app.warning if "platform filter" in each.value]
    assert bool(said) or name not in ("survival", "firmware", "spares", "capacity")


def test_a_section_says_that_it_skips_the_platform_only_where_it_does(site):
    for platform, skips in (("b", True), ("c", False)):
        app = opened(site, "hardware", {"platform": platform, "section": "repairs"})
        assert any("platform filter" in each.value for each in app.warning) == skips


def test_only_the_lines_of_an_interruption_can_be_asked_for(site):
    ((known, source, line),) = values(
        site,
        "select interruption_id, e.source_id, e.source_line from fct_evidence as e "
        "join fct_interruptions using (interruption_id) where job_id = '3' and kind = 'fault_record'",
    )
    query = {"id": known, "source": source, "line": str(line)}
    lines = opened(site, "interruptions", query).code[1].value.splitlines()
    assert lines[2] == "> 3  mix,b2,2026-03-02 04:00,,network,cable,false"
    assert "no record of this" in opened(site, "interruptions", query | {"line": "2"}).text[0].value


def test_behind_a_proxy_only_a_named_visitor_can_correct(site, monkeypatch):
    query = {"id": values(site, "select min(interruption_id) from fct_interruptions")[0][0]}
    assert list(opened(site, "interruptions", query, Visitor()).button) == []
    authors = []

    def override(*_, author, **__):
        authors.append(author)
        raise UsageError("Not saved.")

    monkeypatch.setattr("fleetgauge.analytics.override", override)
    opened(site, "interruptions", query, Visitor("ops")).button[0].click().run()
    assert authors == ["ops"]


def test_a_read_only_dashboard_has_no_form(site, monkeypatch):
    query = {"id": values(site, "select min(interruption_id) from fct_interruptions")[0][0]}
    assert [button.label for button in opened(site, "interruptions", query).button] == [
        "Save and rebuild"
    ]
    monkeypatch.setenv(READ_ONLY_VARIABLE, "1")
    assert list(opened(site, "interruptions", query).button) == []
