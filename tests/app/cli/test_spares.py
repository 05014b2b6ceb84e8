"""The planner's commands and page, on the real trace, on simulated data and on nothing."""

import csv
import io
from dataclasses import replace
from datetime import date

import pytest
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics import spares
from fleetgauge.analytics.spares.fault_model import DEFAULT_NODES
from fleetgauge.analytics.spares.process import Process
from fleetgauge.app.document import as_csv
from fleetgauge.app.document.blocks import Table, for_print
from fleetgauge.app.topics.spares.plan import curve
from fleetgauge.warehouse import Warehouse
from tests.support import cli

SHARE = [
    "spares",
    "plan",
    "--active-gpus",
    32768,
    "--platform",
    "gb300-nvl72",
    "--spare-rack-share",
    0.02,
]


def test_two_percent_of_spare_racks_with_no_workspace(workspace):
    found = cli(*SHARE, "--json", workspace=workspace).json
    keys = ["racks", "spare_racks", "gpus", "spare_gpus", "geometry_gpus", "reliability_gpus"]
    assert [found[key] for key in keys] == [523, 11, 37_656, 4888, 4096, 792]
    assert 0 < found["probability"] < 1
    run = cli(*SHARE, "--curve", workspace=workspace)
    assert [
        text
        for text in ["523 racks", "37,656", "13.0%", "14.9%", "11.1%", "cheapest"]
        if text not in run.stdout
    ] == []
    assert "uses defaults" in run.stderr
    assert "InfiniteHBD" in run.stderr
    assert not workspace.root.exists()


def test_a_new_workspace_plans_and_orders(workspace):
    cli("init", workspace=workspace)
    assert cli(*SHARE, "--json", workspace=workspace).json["racks"] == 523
    options = [
        "--job-gpus",
        640,
        "--job-gpus",
        640,
        "--start",
        "2026-01-01",
        "--spares-on-hand",
        20,
    ]
    assert cli("spares", "order", *options, workspace=workspace).stdout.startswith(
        "Order nothing: 40 racks"
    )


def test_a_given_figure_is_not_called_measured(trace):
    printed = cli("spares", "plan", "--fleet", "--mtbi", 90_000, workspace=trace).stdout
    assert "90,000 GPU-hours in service (as given), " in printed
    assert " hours to repair (measured)" in printed


def test_spare_nodes_on_the_real_trace(trace):
    found = cli("spares", "plan", "--fleet", "--target", 0.99, "--json", workspace=trace).json
    assert 29 <= found["spare_nodes"] <= 42
    assert found["probability"] >= 0.99
    assert (found["independent_spares"], found["basis"]["outages"]) == (17, 582)
    # 17 spares did cover 83% of the trace.
    assert found["independent_probability"] == pytest.approx(0.83, abs=0.03)


def test_the_backtest_on_the_real_trace(trace):
    found = cli("spares", "backtest", "--target", 0.99, "--json", workspace=trace).json
    assert found["coverage"] >= 0.98
    assert found["independent"]["mean_spare_nodes"] < found["mean_spare_nodes"] <= 42
    assert (found["days"], found["independent"]["coverage"] < found["coverage"]) == (
        pytest.approx(259),
        True,
    )
    first = found["windows"][0]
    then = cli(
        "spares", "plan", "--fleet", "--to", first["from_day"], "--json", workspace=trace
    ).json
    assert (date.fromisoformat(first["from_day"]), first["spare_nodes"]) == (
        date(2024, 6, 28),
        then["spare_nodes"],
    )


def test_the_defaults_are_what_they_cite(trace):
    with Warehouse.open(trace.root) as warehouse:
        history = spares.load_history(warehouse)
    fitted = Process.fit(replace(history, outages=history.outages.assign(is_repeat=False)))

    def figures(process):
        return (
            process.outages_per_day,
            process.repair_days,
            process.error,
            process.levels.variance**0.5,
        )

    assert figures(DEFAULT_NODES) == pytest.approx(figures(fitted), rel=0.01)


@pytest.mark.parametrize(
    "command",
    [
        ["plan", "--fleet"],
        ["plan", "--fleet", "--to", "2026-01-07"],
        ["backtest", "--history-days", 45],
        ["order", "--active-gpus", 640],
    ],
)
def test_simulated_data_says_so(demo, command):
    assert cli("spares", *command, workspace=demo).stdout.startswith("Simulated data")


def test_a_measured_firmware_is_a_what_if(demo):
    versions = ["--component", "vbios", "--baseline", "1.4", "--candidate", "1.5"]
    found = cli("spares", "plan", "--fleet", *versions, "--json", workspace=demo).json
    cover = {change["name"]: change["probability"] for change in found["what_ifs"]}
    assert cover["rollout"] > max(found["probability"], cover["rollout_worst"])
    app = opened(demo)
    app.selectbox[-1].set_value("vbios 1.5 against 1.4").run()
    assert "Roll out vbios 1.5" in list(app.dataframe[0].value["What if"])


def test_parts_with_no_repairs_names_the_input(trace):
    run = cli("spares", "parts", "--json", workspace=trace)
    assert (run.json["stock"], run.json["parts"]) == (None, [])
    assert "table of repairs" in run.stderr


NUMBERS = {
    "plan --active-gpus 640": "--target --spare-rack-share --slice --what-if-slice --building-gpus --mtbi --repair-hours --price "
    "--domain-faults-per-year --domain-repair-hours --firmware-rate-ratio --running-goodput",
    "plan": "--active-gpus --job-gpus",
    "order --active-gpus 640": "--target --horizon-days --lead-days --growth --spares-on-hand",
    "backtest": "--target --history-days --step-days",
    "parts": "--lead-days --fill-rate",
}


@pytest.mark.parametrize(
    ("command", "option"), [(c, o) for c, options in NUMBERS.items() for o in options.split()]
)
def test_a_bad_number_gets_one_sentence(trace, workspace, command, option):
    folder = trace if command in ("backtest", "parts") else workspace
    for value in ("-1", "nan", "inf", "9" * 400):
        run = cli("spares", *command.split(), f"{option}={value}", workspace=folder)
        assert (run.exit_code, len(run.errors), run.stdout) == (2, 1, "")


@pytest.mark.parametrize(
    "options",
    ["", "--active-gpus 0", "--active-gpus 8 --job-gpus 8", "--fleet --active-gpus 8", "--active-gpus 8 --platform tpu",
     "--active-gpus 8 --target 0.9 --spare-rack-share 0.1", "--active-gpus 8 --target 1", "--active-gpus 8 --target 0", "--active-gpus 8 --slice 6",
     "--active-gpus 8 --component vbios"],
)  # fmt: skip
def test_options_that_make_no_sense(workspace, options):
    run = cli("spares", "plan", *options.split(), workspace=workspace)
    assert (run.exit_code, len(run.errors)) == (2, 1)


def page(folder):
    import streamlit as st

    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.views import spares
    from fleetgauge.app.document import as_streamlit
    from fleetgauge.warehouse import FleetgaugeError, Warehouse, Workspace

    as_streamlit.begin_page()
    try:
        if Workspace(folder).exists():
            with Warehouse.open(folder) as warehouse:
                spares.show(warehouse, Scope())
        else:
            spares.show_without_data(Workspace(folder))
    except FleetgaugeError as error:
        st.error(as_streamlit.message(str(error)))


def opened(workspace):
    app = AppTest.from_function(page, args=(str(workspace.root),), default_timeout=120).run()
    assert not app.exception
    return app


def field(app, label):
    return next(box for box in app.number_input if box.label == label)


def texts(elements):
    """Without Markdown's escapes."""
    return [each.value.replace("\\", "") for each in elements]


def verdicts(app):
    return [text.strip("*") for text in texts(app.markdown) if text.endswith("**")]


def test_the_page_with_no_workspace(workspace):
    app = opened(workspace)
    assert any("uses defaults" in text for text in texts(app.warning))
    field(app, "Spare racks (%)").set_value(2)
    app.toggle[0].set_value(True).run()
    plan, order = verdicts(app)
    assert plan.startswith("Provision 523 racks (37,656 GPUs)")
    assert order.startswith("Order ")
    said = texts(app.warning) + texts(app.markdown)
    assert len(said) == len(set(said))


@pytest.mark.parametrize(
    ("label", "option", "value"),
    [
        ("GPUs per building", "--building-gpus", 8),
        ("MTBI (GPU-hours)", "--mtbi", 10**13),
        ("Mean repair (hours)", "--repair-hours", 200_000),
        ("Faults per domain and year", "--domain-faults-per-year", 2000),
        ("What if a firmware multiplied faults by", "--firmware-rate-ratio", 2000),
        ("Horizon (days)", "--horizon-days", 2000),
        ("Lead time (days)", "--lead-days", 2000),
        ("Spare racks on hand", "--spares-on-hand", 10**8),
    ],
)
def test_a_bad_value_is_named_by_its_field_or_by_its_flag(workspace, label, option, value):
    app = opened(workspace)
    command = "plan"
    if option in ("--horizon-days", "--lead-days", "--spares-on-hand"):
        command = "order"
        field(app, "Active GPUs").set_value(640)
        app.toggle[0].set_value(True).run()
    (on_page,) = texts(field(app, label).set_value(value).run().error)
    run = cli("spares", command, "--active-gpus", 640, option, value, workspace=workspace)
    assert on_page.startswith(f"“{label}” is ")
    assert run.errors[0].startswith(f"Error: {option} is ")
    assert on_page.partition(";")[2] == run.errors[0].partition(";")[2]


def test_a_caveat_names_a_field_on_the_page_and_a_flag_in_the_terminal(workspace):
    on_page = " ".join(texts(opened(workspace).warning))
    assert "Give yours with “Faults per domain and year”." in on_page
    assert "--" not in on_page.replace("\u2060", "")
    assert "Give yours with --domain-faults-per-year." in cli(*SHARE, workspace=workspace).stderr


def test_the_page_on_an_empty_workspace(empty):
    app = opened(empty)
    app.toggle[0].set_value(True).run()
    assert [text.split()[0] for text in verdicts(app)] == ["Provision", "Order"]
    assert any("uses defaults" in text for text in texts(app.warning))


def test_a_fleet_that_is_mostly_down_gets_a_warning(workspace):
    assert "rough" in cli(*SHARE, "--mtbi", 1000, workspace=workspace).stderr


def test_the_page_agrees_with_the_command(trace):
    app = opened(trace)
    app.radio[0].set_value("Spare nodes for this fleet").run()
    assert (
        verdicts(app) == cli("spares", "plan", "--fleet", workspace=trace).stdout.splitlines()[:1]
    )
    assert len(app.get("download_button")) == len(app.dataframe) == 2


def test_the_download_marks_the_plan_and_its_source():
    plan = spares.plan_fleet(400, 3200, spares.default_model())
    (table,) = (block for block in for_print(curve(plan)) if isinstance(block, Table))
    rows = csv.DictReader(io.StringIO(as_csv.render(table).decode("utf-8-sig")))
    (row,) = (row for row in rows if "this plan" in row["Note"])
    assert (int(row["Spare nodes"]), float(row["Cover (fraction)"]), table.name) == (
        plan.spare_nodes,
        plan.probability,
        "spares curve from defaults",
    )
