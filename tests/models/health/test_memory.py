"""Memory signatures, return criteria and retirement. Each case is a node, worked out by hand."""

from datetime import datetime, timedelta
from random import Random

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics import Scope
from fleetgauge.analytics.hardware.retirement import backtest, decide
from tests.support import built, cli, reference_data, take, values

SBE, EDAC = "DCGM_FI_DEV_ECC_SBE_AGG_TOTAL", "node_edac_correctable_errors_total"
FAILED, PENDING = "DCGM_FI_DEV_ROW_REMAP_FAILURE", "DCGM_FI_DEV_ROW_REMAP_PENDING"
UUID = "GPU-11111111-2222-3333-4444-555555555555"
CUT = 50


def at(day):
    return datetime(2026, 1, 1) + timedelta(days=day)


def series(node, metric, first_day, readings, gpu="0", cluster="cases"):
    """A reading at noon each day."""
    return [
        (first_day + n + 0.5, cluster, node, gpu, metric, value)
        for n, value in enumerate(readings)
        if value is not None
    ]


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, (at(day), *rest))) for day, *rest in rows)])


def fault(day, node, gpu="0", kind="hbm", cluster="cases"):
    return (day, at(day + 0.01), cluster, node, gpu, kind)


def xid(day, node, code):
    return [
        f"{at(day).isoformat()}+0000 {node} kernel: NVRM: {text}"
        for text in (
            f"GPU at PCI:0000:18:00: {UUID}",
            "GPU Board Serial Number: 1650000000001",
            f"Xid (PCI:0000:18:00): {code}, Row Remapper: New row marked for remapping",
        )
    ]


def scraped(day, metric, labels, value):
    stamp = int((at(day + 0.5) - datetime(1970, 1, 1)).total_seconds() * 1000)
    return f"{metric}{{{labels}}} {value} {stamp}"


def edac(day, *counts):
    return [scraped(day, EDAC, f'node="dimm",controller="{n}"', c) for n, c in enumerate(counts)]


def twins():
    """A random fleet, and the same fleet as it was known on day CUT."""
    chance, readings, faults, repairs = Random(5), [], [], []
    for number in range(80):
        node, first = f"t{number}", chance.randrange(85)
        counts = [0]
        for day in range(chance.randint(2, 9)):
            counts.append(counts[-1] + chance.choice((0, 3, 20 * 3**day, 20 * 3**day)))
        readings += series(node, SBE, first, counts, cluster="whole")
        if chance.random() < 0.7:
            faults.append(fault(first + chance.uniform(5, 16), node, cluster="whole"))
        if chance.random() < 0.3:
            repairs.append((first + chance.uniform(3, 20), "whole", node, "gpu", "a", node))
    faults += [fault(day + 0.5, "t-any", kind="host", cluster="whole") for day in (0, CUT - 1, 110)]
    return [
        rows + [tuple("cut" if x == "whole" else x for x in row) for row in rows if row[0] < CUT]
        for rows in (readings, faults, repairs)
    ]


RISE = (0, 2, 12, 112)
READINGS, FAULTS, REPAIRS = twins()
READINGS += [
    *series("healthy", SBE, 50, (7, 7, 7, 7, 7)),
    *series("healthy", FAILED, 59, (0,)),
    *series("burst", SBE, 50, (0, 9000, 9000, 9000)),
    *series("steady", SBE, 50, (0, 100, 200, 300, 400)),
    *series("twice", SBE, 50, (0, 10, 20, 50)),
    *series("twice", "DCGM_FI_DEV_ECC_SBE_VOL_TOTAL", 50, (0, 10, 20, 50)),
    *series("gap", SBE, 50, (0, 100, 200, None, None, 500)),
    *series("cleared", SBE, 50, (900, 902, 904, 500)),
    *series("failed", FAILED, 10, (0, 1)),
    *series("replaced", FAILED, 50, (1,)),
    *series("reseated", FAILED, 50, (1,)),
    *series("sram", "DCGM_FI_DEV_THRESHOLD_SRM", 59, (1,)),
    *series("pages", "DCGM_FI_DEV_RETIRED_SBE", 59, (40,)),
    *series("pages", "DCGM_FI_DEV_RETIRED_DBE", 59, (23,)),
    *series("fewpages", "DCGM_FI_DEV_RETIRED_SBE", 59, (62,)),
    *series("pending", PENDING, 58, (0, 1)),
    *series("wasreset", PENDING, 58, (1, 0)),
    *series("stale", PENDING, 10, (1,)),
    # These show that errors which only recur foretell little.
    *(row for n in range(200) for row in series(f"stuck{n}", SBE, 1, (0, 5, 10, 15))),
    # Each warns at the end of its fourth day.
    *(row for n in range(4) for row in series(f"early{n}", SBE, 1, RISE)),
    *series("hit", SBE, 20, RISE),
    *series("miss", SBE, 20, RISE),
    *series("pulled", SBE, 20, RISE),
    *series("rising", SBE, 54, RISE),
]
FAULTS += [
    *(fault(day + 0.5, "healthy", "", "host") for day in (0, 59)),
    *(fault(8, f"early{n}") for n in range(4)),
    fault(27, "hit"),
    fault(27, "miss", gpu="1"),
]
REPAIRS += [
    (52, "cases", "replaced", "gpu", "a", "b"),
    (52, "cases", "reseated", "gpu", "c", "c"),
    (26, "cases", "pulled", "gpu", "d", "e"),
]
BMC = ",".join(
    f'{{"Id": "{day}", "Created": "{at(day).isoformat()}Z", "Message": "{message}"}}'
    for day, message in (
        (50, "Uncorrectable ECC error on DIMM_A1"),
        (55, "Uncorrectable memory error on DIMM_A1"),
        *((day, "PCIe correctable error") for day in (51, 52, 53)),
    )
)
FILES = {
    "telemetry.csv": table("ts,cluster,node,gpu,metric,value", READINGS),
    "faults.csv": table("started_at,ended_at,cluster,node,gpu,failure_class", FAULTS),
    "repairs.csv": table("repaired_at,cluster,node,part,serial_out,serial_in", REPAIRS),
    "inventory.csv": "cluster,node,gpus\ncases,hit,8\ncases,miss,8",
    "kernel.log": ("\n".join(xid(45, "from", 63) + xid(55, "to", 63)) + "\n", {"cluster": "moves"}),
    "edac.prom": (
        "\n".join(edac(50, 900, 0) + edac(51, 900, 2) + edac(52, 905, 7) + edac(53, 40, 67)) + "\n",
        {"cluster": "cases", "format": "prometheus-text"},
    ),
    "newgpu.prom": (
        "".join(
            scraped(day, flag, f'Hostname="newgpu",gpu="0",UUID="{UUID[:-2]}{day}"', 1) + "\n"
            for day, flag in ((57, FAILED), (59, PENDING))
        ),
        {"cluster": "cases", "format": "prometheus-text"},
    ),
    "bmc.json": (
        f'{{"@odata.type": "#LogEntryCollection.LogEntryCollection", "Members": [{BMC}]}}',
        {"cluster": "cases", "node": "bmc"},
    ),
}


def memory(warehouse, *options):
    return cli("hardware", "memory", *options, workspace=warehouse.workspace)


def verdicts(found):
    return {p["node"]: (p["verdict"], p["findings"][0]["signature"]) for p in found["parts"]}


def test_each_case_gets_its_verdict_and_the_rest_get_none(warehouse):
    assert verdicts(memory(warehouse, "--cluster", "cases", "--json").json) == {
        "failed": ("return", "remap_failed"),
        "reseated": ("return", "remap_failed"),
        "sram": ("return", "sram_threshold"),
        "pages": ("return", "retired_pages"),
        "pending": ("reset", "remap_pending"),
        "newgpu": ("reset", "remap_pending"),
        "rising": ("retire", "correctable_rising"),
        "steady": ("watch", "correctable_recurring"),
        "twice": ("watch", "correctable_recurring"),
        "gap": ("watch", "correctable_recurring"),
        "dimm": ("watch", "correctable_rising"),
        "bmc": ("watch", "uncorrectable_recurring"),
    }


def test_memory_controllers_add_up_through_a_reboot(warehouse):
    query = "select amount from fct_memory_signals where node = 'dimm' order by day"
    assert values(warehouse, query) == [(2,), (10,), (100,)]


def test_a_gpu_takes_its_history_to_another_node(warehouse):
    (part,) = memory(warehouse, "--cluster", "moves", "--json").json["parts"]
    assert (part["node"], part["part"], part["serial"]) == ("to", UUID, "1650000000001")
    assert part["findings"][0]["signature"] == "remapped_recurring"


def test_what_was_not_collected_is_unknown(warehouse):
    run = memory(warehouse, "--cluster", "moves")
    assert "Return criteria are unknown on 2 of 2 nodes" in run.stderr
    found = memory(warehouse, "--cluster", "moves", "--json").json["backtest"]
    assert (found["precision"]["share"], found["net_gpu_hours_per_part"]) == (None, None)


def warnings_of(warehouse, cluster):
    query = (
        "select *, 8 as node_gpus from fct_memory_findings where kind = 'warning' and cluster = ?"
    )
    return warehouse.sql(f"{query} order by part, signature, raised_at", [cluster])


def test_the_backtest_by_hand(warehouse):
    """Four warnings and faults teach it. It then pulls a hit, a miss, one swapped and one open."""
    faults = warehouse.sql(
        "select fault_id, true as is_in_scope, 1000.0 as gpu_hours_lost from fct_faults "
        "where cluster = 'cases' and failure_class = 'hbm'"
    )
    found = backtest(decide(warnings_of(warehouse, "cases"), 0.25), faults, Scope(), 14, 4)
    assert (found.parts_pulled, found.parts_unscored, found.precision.count) == (2, 2, 1)
    assert (found.recall.count, found.recall.of, found.median_lead_days) == (1, 6, 3)
    assert (found.gpu_hours_saved, found.gpu_hours_swapping) == (1000, 2 * 8 * 4)
    assert found.net_gpu_hours_per_part == (1000 - 64) / 2


def test_later_data_changes_no_earlier_decision(warehouse):
    columns = ["part", "signature", "raised_at", "precedents", "precedents_failed", "retires"]
    whole, cut = (decide(warnings_of(warehouse, name), 0.25) for name in ("whole", "cut"))
    earlier = whole[whole["raised_at"] <= at(CUT)]
    assert earlier[columns].to_numpy().tolist() == cut[columns].to_numpy().tolist()
    assert 0 < cut["retires"].sum() < len(cut) < len(whole)


@pytest.mark.parametrize(("failed", "survived", "retires"), [(1, 0, False), (2, 0, True), (3, 2, False), (3, 1, True)])  # fmt: skip
def test_a_signature_must_earn_its_retirements(failed, survived, retires):
    """The exact lower 90% limits are 0.100, 0.316, 0.247 and 0.320."""
    outcomes = ["failed"] * failed + ["survived"] * survived + ["swapped", "open"]
    days = [0] * (len(outcomes) - 1) + [14]
    warnings = pd.DataFrame({"outcome": outcomes, "raised_at": [at(day) for day in days]}).assign(
        due_at=[at(day + 14) for day in days], is_settled=True, memory="gpu", signature="s"
    )
    assert list(decide(warnings, 0.25)["retires"]) == [False] * (len(days) - 1) + [retires]


def test_actions_return_retire_and_reset(warehouse):
    found = cli("actions", "--cluster", "cases", "--json", workspace=warehouse.workspace).json
    assert {each["node"]: each["action"] for each in found} == {
        **dict.fromkeys(("failed", "reseated", "sram", "pages"), "return"),
        "rising": "retire",
        "pending": "reset",
        "newgpu": "reset",
    }


def page(root):
    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.views import hardware
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        hardware.show(warehouse, Scope())


def test_the_tab_says_what_the_command_says(warehouse):
    root = str(warehouse.workspace.root)
    shown = AppTest.from_function(page, args=(root,), default_timeout=120).run()
    assert not shown.radio[0].set_value("Memory").run().exception
    listed = [part["node"] for part in memory(warehouse, "--json").json["parts"]]
    assert list(shown.dataframe[0].value["Node"]) == listed


@pytest.mark.slow
def test_of_the_real_captures_only_those_with_a_flag_set_are_flagged(workspace):
    folders = ("nvidia_smi_*", "dcgm_exporter", "redfish", "kernel_log")
    paths = [path for each in folders for path in reference_data("gpu").glob(f"{each}/*")]
    for path in paths:
        needs = {"as_of": at(0)} if path.suffix == ".prom" else {}
        take(workspace, path, node=path.stem, cluster=path.stem, **needs)
    with built(workspace) as warehouse:
        found = memory(warehouse, "--json").json
    assert verdicts(found) == {
        "a10_remap_pending_535": ("reset", "remap_pending"),
        "gb200_gpu_lost_mock": ("return", "remap_failed"),
    }
    assert (len(paths), found["coverage"]["with_return_criteria"]) == (17, 7)
