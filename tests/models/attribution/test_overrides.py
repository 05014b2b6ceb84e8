"""Corrections made in the file, by the command and on the page, and then more data."""

import shutil
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from fleetgauge.warehouse import DataError, Warehouse, Workspace
from fleetgauge.warehouse.workspace.overrides import Override, append_overrides, read_overrides
from tests.models.attribution.cases import JOBS, job, steps, xid
from tests.support import cli, take, values, write

HEADER = "interruption_id,action,value,author,date,reason\n"
DAY = date(2026, 3, 2)


def ids_of(warehouse):
    query = (
        "select cluster || '/' || coalesce(job_id, node), interruption_id from fct_interruptions "
        "order by occurred_at"
    )
    return dict(values(warehouse, query))


def page(workspace, cluster=None, **query):
    def script(root, cluster):
        from fleetgauge.analytics import Scope
        from fleetgauge.app.dashboard.views import interruptions
        from fleetgauge.warehouse import Warehouse

        with Warehouse.open(root) as warehouse:
            interruptions.show(warehouse, Scope(cluster=cluster))

    app = AppTest.from_function(script, args=(workspace.root, cluster), default_timeout=300)
    app.query_params.update(query)
    return app.run()


def field(app, kind, label):
    return next(widget for widget in getattr(app, kind) if widget.label == label)


@pytest.fixture(scope="module")
def corrected(attributed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrected")
    workspace = Workspace(shutil.copytree(attributed.workspace.root, folder / "workspace"))
    ids = ids_of(attributed)
    rows = [
        ("0123456789abcdef", "exclude", ""),
        (ids["s/ecc"], "merge", ids["s/both"]),
        (ids["s/both"], "merge", ids["s/ecc"]),
    ]
    write(
        workspace.overrides_file, HEADER + "".join(f"{','.join(r)},ops,{DAY},why\n" for r in rows)
    )
    for name, *change in [
        ("c/hang", "--class", "gpu"),
        ("c/hang", "--class", "Network"),
        ("c/crashed", "--owner", "operator", "--dispute"),
        ("c/watchdog", "--exclude"),
        ("c/step_back", "--exclude", "--class", "sdc"),
        ("c/step_back", "--reset"),
        ("fs/late", "--merge-into", ids["fs/twin"]),
        ("c/unseen", "--class", "storage"),
        ("idle/o1", "--owner", "facility"),
        ("c/sparse", "--class", "sdc"),
    ]:
        options = ("--author", "ops", "--reason", "=why", "--no-build")
        assert cli("override", ids[name], *change, *options, workspace=workspace).exit_code == 0
    take(workspace, write(folder / "jobs.csv", JOBS + job("unseen", "NODE_FAIL", end=201)))
    take(workspace, write(folder / "kernel.log", xid("o1", -5, 79)))
    denser = "cluster,job_id,event,started_at,ended_at,step,replicas\n" + steps(
        "sparse", -90, 1, 21
    )
    take(workspace, write(folder / "steps.csv", denser))
    # Saving on the page is what builds.
    app = page(workspace, id=ids["net/wide"])
    field(app, "selectbox", "True class").select("power")
    field(app, "text_input", "Your name").input("ops")
    field(app, "text_input", "Reason").input("the breaker")
    app.button[0].click().run()
    assert not app.exception
    assert "power" in app.markdown[0].value
    with Warehouse.open(workspace.root) as warehouse:
        yield warehouse


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("c/hang", ("network", "operator", "corrected", True)),
        ("c/crashed", ("hbm", "operator", "disputed", True)),
        ("c/watchdog", ("hbm", "vendor", "excluded", False)),
        ("c/step_back", ("hbm", "vendor", None, True)),
        ("fs/late", ("unattributed", "unknown", "merged", False)),
        ("net/wide", ("power", "facility", "corrected", True)),
        ("s/ecc", ("hbm", "vendor", None, True)),
        ("s/both", ("gpu", "vendor", None, True)),
        ("c/unseen", ("storage", "operator", "corrected", True)),
        ("idle/o1", ("gpu", "facility", "corrected", True)),
        ("c/sparse", ("sdc", "vendor", "corrected", True)),
    ],
)
def test_corrections_apply(corrected, name, expected):
    query = (
        "select failure_class, owner, correction, is_counted from fct_interruptions "
        "where interruption_id = ?"
    )
    assert values(corrected, query, ids_of(corrected)[name]) == [expected]


def test_ids_stay_or_still_lead_to_the_interruption(attributed, corrected):
    before, after = ids_of(attributed), ids_of(corrected)
    renamed = {name for name in before if before[name] != after[name]}
    assert renamed == {"c/unseen", "idle/o1", "c/sparse"}
    for name in renamed:
        story = cli("explain", before[name], "--json", workspace=corrected.workspace).json
        assert (story["name"], story["overrides"][0]["reason"]) == (after[name], "=why")


def test_the_rates_follow_and_an_excluded_failure_is_not_unexplained(attributed, corrected):
    before, after = (
        cli("status", "--json", "--cluster", "c", workspace=warehouse.workspace).json
        for warehouse in (attributed, corrected)
    )
    assert after["interruptions"] == before["interruptions"] - 1
    assert after["unexplained_failures"] == before["unexplained_failures"]
    assert (before["by_class"]["network"], after["by_class"]["network"]) == (1, 2)


def test_an_override_with_no_effect_is_reported(corrected):
    run = cli("check", workspace=corrected.workspace)
    assert run.exit_code == 1
    assert "3 line(s) of overrides.csv had no effect. Line 2 names 0123456789abcdef" in run.stdout


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (["--class", "cosmic"], "no failure class"),
        (["--owner", "them"], "no owner"),
        ([], "Say what to change"),
        (["--exclude", "--dispute"], "Choose one"),
        (["--merge-into", "nothing"], "No interruption has the id"),
        (["--exclude", "--reason", " "], "reason is empty"),
    ],
)
def test_a_senseless_override_is_refused_and_nothing_is_written(attributed, change, words):
    its_id, workspace = ids_of(attributed)["c/hang"], attributed.workspace
    run = cli("override", its_id, "--author", "ops", "--reason", "r", *change, workspace=workspace)
    assert (run.exit_code, words in run.errors[0], read_overrides(workspace)) == (2, True, {})


def test_a_bad_line_is_named(workspace):
    write(workspace.overrides_file, HEADER + "a,exclude,,ops,2026-03-02,r\nb,exclude,,ops,3/2/26,r")
    with pytest.raises(DataError, match=r"overrides\.csv, line 3: date is '3/2/26'"):
        read_overrides(workspace)


def test_a_file_from_a_spreadsheet_keeps_its_form(workspace):
    workspace.create()
    text = (
        "Date;Ticket;Interruption ID;Action;Value;Author;Reason\r\n2026-03-01;7;A1;Exclude;;Zoë;x"
    )
    workspace.overrides_file.write_bytes(text.encode("cp1252"))
    append_overrides(workspace, Override("b2", "class", "gpu", "ops", DAY, "=1;2"))
    assert workspace.overrides_file.read_bytes().decode("utf-8-sig") == (
        f'{text}\r\n2026-03-02;;b2;class;gpu;ops;"\'=1;2"\r\n'
    )
    assert [(o.interruption_id, o.author) for o in read_overrides(workspace).values()] == [
        ("a1", "Zoë"),
        ("b2", "ops"),
    ]


def test_any_reason_is_read_back_as_given(workspace):
    workspace.create()

    @given(st.text(alphabet='a=+@-",;é \n', min_size=1).filter(str.strip))
    def round_trip(reason):
        append_overrides(workspace, Override("a", "dispute", "", "ops", DAY, reason))
        assert [*read_overrides(workspace).values()][-1].reason == " ".join(reason.split())

    round_trip()


def test_the_page_filters_and_shows_text_as_text(attributed):
    app = page(attributed.workspace, "s")
    assert len(app.dataframe[0].value) == 8
    app.text_input[0].input("<B>").run()
    assert list(app.dataframe[0].value["Job"]) == ["twin"]
    app = page(attributed.workspace, id=app.dataframe[0].value["Id"][0])
    assert r"\*\*\<b\>x" in "".join(text.value for text in app.markdown)
    app.button[0].click().run()
    assert "Say what to change" in app.error[0].value


def test_the_page_with_no_interruption_says_so(attributed):
    app = page(attributed.workspace, "parts")
    assert (list(app.exception), "No interruption" in app.info[0].value) == ([], True)
