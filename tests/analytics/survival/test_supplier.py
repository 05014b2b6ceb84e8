import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from scipy import stats

from fleetgauge.analytics.supplier.redaction import Redactor
from tests.support import cli, values

PRIVATE = ("alice", "secret model", "hush-run", "moonshot", "hidden_proc", "bob")


def ask(fleet, *options):
    return cli("supplier", *options, workspace=fleet.workspace)


def test_the_rate_counts_the_vendors_classes_over_time_in_service(fleet):
    pack = ask(fleet, "acme", "--contracted-afr", "10%", "--json").json
    years = (96 + 80) / 365.25
    assert (pack["units"], pack["failures"], pack["verdict"]) == (2, 2, "above")
    # In so bursty a fleet, the two may be one event.
    assert values(fleet, "select dispersion > 2 from burstiness()") == [(True,)]
    assert (pack["afr"], pack["afr_low"]) == pytest.approx(
        (2 / years, 2 * stats.chi2.ppf(0.025, 2) / 2 / years)
    )
    assert [fault["serials_removed"] for fault in pack["faults"]] == ["007", "008"]
    assert pack["returns_by_outcome"] == {"credited": 1, "no fault found": 1}
    lost = values(
        fleet, "select count(*), sum(gpu_hours_lost) from fct_interruptions where cluster = 'small'"
    )
    assert [(pack["interruptions"], pack["gpu_hours_lost"])] == lost
    per_gpu = ask(fleet, "Acme", "--units", "gpus", "--contracted-afr", "0.5", "--json").json
    assert (per_gpu["afr"], per_gpu["verdict"]) == (pytest.approx(2 / years / 4), "undecided")


def test_a_period_bounds_every_part_of_the_pack(fleet):
    pack = ask(fleet, "Acme", "--from", "2026-02-01", "--to", "2026-03-01", "--json").json
    assert pack["unit_years"] * 365.25 == pytest.approx(27 + 28)
    assert (pack["observed_from"], pack["observed_to"]) == ("2026-02-01", "2026-03-01")
    assert (pack["failures"], len(pack["faults"]), [r["rma"] for r in pack["returns"]]) == (
        1,
        1,
        ["R2"],
    )
    assert {line["fault_id"] for line in pack["evidence"]} == {pack["faults"][0]["fault_id"]}


def test_faults_that_a_rack_shared_are_listed_but_not_in_the_rate(fleet):
    pack = ask(fleet, "Racks", "--class", "nvswitch", "--json").json
    assert (pack["failures"], [f["in_rate"] for f in pack["faults"]]) == (0, [False] * 6)
    assert pack["gpu_hours_lost"] == pytest.approx(4 * (6 * 24 - 15 / 60))


def test_a_supplier_of_parts_has_returns_but_no_rate_per_node(fleet):
    pack = ask(fleet, "Volt", "--contracted-afr", "1%", "--json").json
    assert (pack["afr"], pack["verdict"], pack["gpu_hours_lost"]) == (None, None, None)
    assert [r["serial_out"] for r in pack["returns"]] == ["P1", "P2"]
    parts = ask(fleet, "Volt", "--units", "parts", "--json").json
    assert (parts["units"], parts["failures"]) == (2, 0)


def test_no_form_of_the_pack_has_a_name_or_a_formula(fleet, tmp_path):
    pack = ask(fleet, "Acme", "--json").json
    ask(fleet, "Acme", "--output", tmp_path / "pack.zip")
    cells = [cell for sheet in load_workbook(pack.pop("file")) for row in sheet for cell in row]
    with zipfile.ZipFile(tmp_path / "pack.zip") as archive:
        csv = "".join(archive.read(name).decode() for name in archive.namelist())
    for text in (json.dumps(pack), csv, " ".join(str(cell.value) for cell in cells)):
        assert "row remap failed under [removed]" in text
        assert "GPU has fallen off the bus. [removed]" in text
        assert [name for name in PRIVATE if name in text.lower()] == []
    assert {cell.data_type for cell in cells if str(cell.value).startswith(("=", "007"))} == {"s"}
    assert (",'=HYPERLINK" in csv, ",'@1" in csv, ",=" in csv) == (True, True, False)


def test_each_sheet_and_file_has_the_columns_of_the_json_in_its_first_row(fleet, tmp_path):
    pack = ask(fleet, "Acme", "--json").json
    ask(fleet, "Acme", "--output", tmp_path / "pack.zip")
    workbook = load_workbook(pack["file"])
    assert workbook.sheetnames == ["Summary", "Faults", "Returns", "Evidence"]
    with zipfile.ZipFile(tmp_path / "pack.zip") as archive:
        assert archive.namelist() == ["summary.csv", "faults.csv", "returns.csv", "evidence.csv"]
        for name in ("faults", "returns", "evidence"):
            header, *rows = workbook[name.capitalize()].values
            first_line = archive.read(f"{name}.csv").decode("utf-8-sig").splitlines()[0]
            assert list(header) == first_line.split(",") == list(pack[name][0])
            assert len(rows) == len(pack[name])
    fault = dict(zip(*list(workbook["Faults"].values)[:2], strict=True))
    assert fault["started_at"].isoformat() == pack["faults"][0]["started_at"]
    assert fault["in_rate"] is True


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("Xid (PCI:0000:3b:00): 79, pid=7, name=my proc, GPU lost", "Xid (PCI:0000:3b:00): 79, pid=7, name=[removed], GPU lost"),
        ("bad ECC [carol@2026-01-01T00:00:00]", "bad ECC [[removed]@2026-01-01T00:00:00]"),
        ("UserId=dan(1001) JobName=x1 on n1", "UserId=[removed] JobName=[removed] on n1"),
        ("Killed process 12 (trainer) in /home/eve/run.sh", "Killed process 12 ([removed]) in /home/[removed]"),
        ("CPU: 3 PID: 9 Comm: trainer Tainted", "CPU: 3 PID: 9 Comm: [removed] Tainted"),
        ("mail f.g@example.org now", "mail [removed] now"),
        ("Ann's planning gpu job: GPU 79, ann_2.log", "[removed]'s planning [removed] job: GPU 79, [removed]_2.log"),
    ],
)  # fmt: skip
def test_names_go_and_the_hardware_stays(line, left):
    assert Redactor(["ann"], ["gpu", "79"])(line) == left


@given(st.text("qzÄ7 ._+*(-", max_size=12).map("Q{}z".format), st.sampled_from(" /'=_,("))
def test_any_known_name_goes_whatever_surrounds_it(name, mark):
    for redact in (Redactor([name], []), Redactor([], [name])):
        assert redact(f"x{mark}{name}{mark}y") == f"x{mark}[removed]{mark}y"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("Nobody", "there is Acme, Bad"),
        ("Acme --contracted-afr 2", "add the % sign"),
        ("Acme --contracted-afr lots", "is no rate"),
        *((f"Acme --contracted-afr {rate}", "above 0%") for rate in ("0", "-1%", "nan", "inf")),
        ("Acme --output pack.pdf", "must end in"),
        ("Acme --units links", "use nodes, gpus or parts"),
        ("Acme --class rust", "no class rust"),
    ],
)
def test_a_bad_option_gets_one_sentence(fleet, options, words):
    run = ask(fleet, *options.split())
    assert (run.exit_code, len(run.errors)) == (2, 1)
    assert words in run.errors[0]
