"""A workbook reads as it shows on the screen."""

import io
import random
import zipfile
from datetime import datetime

import openpyxl
import pytest

from fleetgauge.ingest import ingest
from tests.ingest.plain.test_plain_tables import workbook
from tests.support import raw_rows, refusal, rejects, take, write

HEADER = ["Node", "Start", "End", "Description"]
START, END = datetime(2026, 3, 1, 10), datetime(2026, 3, 1, 12)


def saved(path, rows, merges=(), hidden=None):
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows, *([hidden] if hidden else []))))
    for cells in merges:
        book.active.merge_cells(cells)
    if hidden:
        book.worksheets[1].sheet_state = "hidden"
    book.save(path)
    return path


def faults(workspace, columns="source_line, node, ended_at, description"):
    return [tuple(row.values()) for row in raw_rows(workspace, "faults", columns)]


def test_a_merged_cell_holds_for_each_of_its_rows_and_no_further(workspace, tmp_path):
    rows = [
        ["Faults of March"],
        ["Node", "Time", None, "Description"],
        [None, "Start", "End"],
        ["gpu01", START, END, "ECC error"],
        ["gpu02"],
        ["gpu03", START, None, "fan"],
        [None, END, END, "PSU"],
        ["gpu04", START, None, "reboot"],
        [],
    ]
    merges = [
        "A1:D1",
        "A2:A3",
        "B2:C2",
        "D2:D3",
        "B4:B5",
        "C4:C5",
        "D4:D5",
        "A6:A7",
        "A8:A9",
        "B8:C9",
    ]
    assert take(workspace, saved(tmp_path / "f.xlsx", rows, merges)).source.rejected == 0
    assert faults(workspace) == [
        (4, "gpu01", END, "ECC error"),
        (5, "gpu02", END, "ECC error"),
        (6, "gpu03", None, "fan"),
        (7, "gpu03", END, "PSU"),
        (8, "gpu04", START, "reboot"),
    ]


def test_a_formula_with_no_value_is_unknown_but_one_that_gave_nothing_is_open(workspace, tmp_path):
    rows = [HEADER, ["a", START, "=B2+2/24"], ["b", START, '=""'], [None, None, "=B4+2/24"]]
    with (
        zipfile.ZipFile(io.BytesIO(workbook(rows))) as made,
        zipfile.ZipFile(tmp_path / "f.xlsx", "w") as run,
    ):
        for name in made.namelist():
            run.writestr(name, made.read(name).replace(b'<c r="C3"', b'<c r="C3" t="str"'))
    outcome = take(workspace, tmp_path / "f.xlsx")
    assert faults(workspace, "node, ended_at, end_is_unknown") == [
        ("a", None, True),
        ("b", None, False),
    ]
    assert "first on line 2, a formula has no stored value" in outcome.warnings[0]


def test_a_hidden_sheet_is_named_and_not_read(workspace, tmp_path):
    draft = [HEADER, ["gpu09", START]]
    outcome = take(workspace, saved(tmp_path / "f.xlsx", [HEADER, ["a", START, END]], hidden=draft))
    assert faults(workspace, "node") == [("a",)]
    assert outcome.warnings == ("the sheet 'Sheet1' is not read: it is hidden",)
    assert "unhide it" in refusal(workspace, saved(tmp_path / "g.xlsx", [["chart"]], hidden=draft))


def test_a_column_with_no_name_is_named_only_if_it_holds_something(workspace, tmp_path):
    text = "node,,start,end,\na,,2026-03-01,2026-03-02,ECC error\n"
    (warning,) = take(workspace, write(tmp_path / "f.csv", text)).warnings
    assert warning.startswith("column 5 has no name")


def test_a_version_that_became_a_date_is_rejected(workspace, tmp_path):
    versions = ["1.10", "2026-01-10", "20260110", datetime(2026, 1, 10), "10-Jan", "Jan-10"]
    rows = [[f"n{n}", "bmc", version, START] for n, version in enumerate(versions)]
    path = saved(tmp_path / "f.xlsx", [["node", "component", "version", "installed_at"], *rows])
    take(workspace, path, max_reject_share=1)
    assert [row["version"] for row in raw_rows(workspace, "firmware")] == versions[:3]
    assert ["made a date" in row["reason"] for row in rejects(workspace)] == [True] * 3


@pytest.mark.parametrize("damage", ["overwritten", "cut"])
def test_a_damaged_workbook_is_refused_alone(workspace, tmp_path, damage):
    whole, rng = workbook([HEADER, *([f"n{n}", START, END] for n in range(300))]), random.Random(1)
    paths = [write(tmp_path / "inventory.csv", "node,gpus\na,8\n")]
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        needed = [
            m for m in archive.infolist() if "sheet" in m.filename or "workbook" in m.filename
        ]
    for number, member in enumerate(needed * 3):
        at = (
            member.header_offset
            + 30
            + len(member.filename)
            + rng.randrange(member.compress_size - 9)
        )
        paths.append(tmp_path / f"{number}.xlsx")
        paths[-1].write_bytes(
            whole[:at] + (b"" if damage == "cut" else rng.randbytes(9) + whole[at + 9 :])
        )
    good, *damaged = ingest(workspace, paths)
    assert good.status == "ingested"
    assert ["damaged workbook" in outcome.error for outcome in damaged] == [True] * 9
