"""A table as people really save it reads like a clean one."""

import codecs
import gzip
import io
import json
import lzma
import sys
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
import zstandard

from tests.support import raw_rows, refusal, rejects, take, write

CLEAN = """\
node,started_at,ended_at,description
007,2026-03-01 10:00:00,2026-03-13 12:30:00,Lüfter défaut
gpu2,2026-03-02 23:15:00,,"ECC, twice"
"""
EXPECTED = [
    ("007", datetime(2026, 3, 1, 10), datetime(2026, 3, 13, 12, 30), "Lüfter défaut"),
    ("gpu2", datetime(2026, 3, 2, 23, 15), None, "ECC, twice"),
]
FIELDS = ["node", "started_at", "ended_at", "description"]
OBJECTS = [dict(zip(FIELDS, row, strict=True)) for row in EXPECTED]


def with_delimiter(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"ECC{delimiter}", "ECC,")


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(rows):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows), file)
    return file.getvalue()


SAVED_FORMS = {
    "clean": CLEAN.encode(),
    "semicolons": with_delimiter(";").encode(),
    "tabs": with_delimiter("\t").encode(),
    "pipes": with_delimiter("|").encode(),
    "sep line": ("sep=;\n" + with_delimiter(";")).encode(),
    "space after comma": CLEAN.replace(",", ", ").replace(",  ", ", ").encode(),
    "trailing delimiter": CLEAN.replace("\n", ",\n").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no final newline": CLEAN.rstrip().encode(),
    "title rows": ("Fault report, March\nnode list,,,\n\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n").encode(),
    "comment and totals": (CLEAN + "# checked, twice\nTotal,2,,\n").encode(),
    "pasted": CLEAN.replace("007", "007\u200b")
    .replace("ü", "u\u0308")
    .replace(" d", "\xa0d")
    .encode(),
    "end in words": CLEAN.replace(",,", ",Ongoing,").encode(),
    "offset and zone": CLEAN.replace("10:00:00", "11:00:00 +0100 CET").encode(),
    "header again": CLEAN.replace("gpu2", "node,started_at,ended_at,description\ngpu2").encode(),
    "header words": CLEAN.replace("started_at,ended_at", " Started At ,ENDED-AT").encode(),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd in two frames": b"".join(
        map(zstandard.compress, (CLEAN[:9].encode(), CLEAN[9:].encode()))
    ),
    "json": json.dumps(OBJECTS, default=str, indent=1).encode(),
    "json wrapped": json.dumps({"count": 2, "faults": OBJECTS}, default=str).encode(),
    "json lines": "\n".join(
        json.dumps({key: value for key, value in row.items() if value}, default=str)
        for row in OBJECTS
    ).encode(),
    "xlsx": workbook([["Notes"]], [["Faults of March"], [], FIELDS, *EXPECTED]),
    "parquet": parquet(OBJECTS),
}


def faults(workspace):
    return [tuple(row.values()) for row in raw_rows(workspace, "faults", ", ".join(FIELDS))]


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_read_alike(workspace, tmp_path, form):
    path = tmp_path / "export [1]*.dat"
    path.write_bytes(SAVED_FORMS[form])
    source = take(workspace, path).source
    assert (source.format, source.rows, source.rejected) == ("faults", 2, 0)
    assert faults(workspace) == EXPECTED


def test_standard_input(workspace, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED_FORMS["gzip"])))
    take(workspace, "-")
    assert faults(workspace) == EXPECTED


def test_ids_and_versions_stay_text(workspace, tmp_path):
    take(workspace, write(tmp_path / "a.json", '[{"node": "a", "gpus": 8.0, "Driver": 1.10}]'))
    book = openpyxl.Workbook()
    book.active.append(["node", "gpus", "driver"])
    book.active.append([7, 8, 1.1])
    book.active["A2"].number_format, book.active["C2"].number_format = "000", "0.00"
    book.save(tmp_path / "b.xlsx")
    take(workspace, tmp_path / "b.xlsx")
    driver = [{"name": "driver", "value": "1.10"}]
    assert raw_rows(workspace, "inventory", "node, gpus, attributes") == [
        {"node": "a", "gpus": 8, "attributes": driver},
        {"node": "007", "gpus": 8, "attributes": driver},
    ]


def test_every_sheet_that_holds_a_table_is_read(workspace, tmp_path):
    path = tmp_path / "site.xlsx"
    path.write_bytes(workbook([["node", "gpus"], ["a", 8]], [FIELDS, *EXPECTED], [["chart"]]))
    outcome = take(workspace, path)
    assert (outcome.source.format, outcome.source.rows) == ("inventory+faults", 3)
    assert "the sheet 'Sheet2' is not read" in outcome.warnings[0]


def test_a_second_list_in_json_is_named(workspace, tmp_path):
    text = '{"nodes": [{"node": "a", "gpus": 8}], "tags": ["x"], "faults": [{"node": "a"}]}'
    (warning,) = take(workspace, write(tmp_path / "site.json", text)).warnings
    assert "its list 'faults' is not read" in warning


def test_map_and_columns(workspace, tmp_path):
    take(
        workspace,
        write(tmp_path / "a.csv", "SN,Karten\na,8\n"),
        map={"node": "sn", "gpus": "Karten"},
    )
    take(workspace, write(tmp_path / "b.csv", "4;b\n2;c\n"), columns=("gpus", "node"))
    found = {row["node"]: row["gpus"] for row in raw_rows(workspace, "inventory")}
    assert found == {"a": 8, "b": 4, "c": 2}


def test_a_column_that_goes_unused_is_named(workspace, tmp_path):
    outcome = take(
        workspace, write(tmp_path / "f.csv", "node,started_at,mended\na,2026-03-01,2026-03-02")
    )
    assert "no use for the column(s) mended" in outcome.warnings[0]
    assert "--map ended_at=COLUMN" in outcome.warnings[1]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("job_id,started_at,state,node\n1,2026-03-01,FAILED,a", {}, "line 1: as a table of jobs it lacks the column gpus"),
        ("x\nnode,ended_at,description\na,2026-03-01,x", {}, "line 2: as a table of faults it lacks the column started_at"),
        ("node,gpus\na,8\n\nnode,start,end\na,2026-03-01,", {}, "line 4: a second table begins"),
        ("cluster,node,gpus\nc,a,8\nnode,cluster,gpus\nb,c,8", {}, "line 3: a second table begins"),
        ("node,part,repaired_at,serial_in\na,gpu,2026-03-01,1.65202E+12", {}, "rounded by a spreadsheet"),
        ("unit,failed,duration\n1.65E+12,1,3 d", {}, "rounded by a spreadsheet"),
        ("job_id,start,state,gpus\n7,2026-03-01,RUNNING,8\n7.batch,2026-03-01,RUNNING,8\n8.1,2026-03-01,RUNNING,8", {}, "1 row(s) are steps"),
        ("node\na", {"format": "inventory"}, "lacks the column gpus"),
        ("node,gpus,GPUs\na,8,4", {}, "two columns are named gpus"),
        ("node,occurred_at,cause,started_at\na,2026-03-01,x,2026-03-01", {}, "fit both faults and interruptions"),
        ("node,gpus\na,8", {"map": {"rack": "cabinet"}}, "--map names the column cabinet"),
        ("node,gpus\na,8", {"map": {"colour": "x"}}, "--map names colour"),
        ('node,gpus\na,8\n"b,8\nc,8\nd,8', {}, "line 3: a quote opens here"),
        ("node,gpus\na,8\nA,4", {}, "listed twice from the same date with different gpus"),
        ("node,started_at,failed\na,2026-03-01,true", {}, "lacks the column unit"),
        ('[{"node": "a", "gpus": 8},\n {"node": "b" "gpus": 8}]', {}, "line 2: it is not valid JSON"),
    ],
)  # fmt: skip
def test_what_cannot_be_settled_is_refused(workspace, tmp_path, text, options, expected):
    assert expected in refusal(workspace, write(tmp_path / "table.csv", text), **options)
    assert not workspace.root.exists()


def test_lines_are_the_files_own_despite_blank_lines_and_line_breaks_in_cells(workspace, tmp_path):
    text = 'Title\nnode,gpus,note\na,8,"two\nlines"\n\nb,-1,\nc,8,x,y\nsum,16,\nd,8,\ne,4'
    take(workspace, write(tmp_path / "i.csv", text), max_reject_share=1)
    assert [row["source_line"] for row in raw_rows(workspace, "inventory")] == [3, 9]
    assert [(row["line"], row["reason"], row["text"]) for row in rejects(workspace)] == [
        ("6", "gpus is negative (-1)", "b,-1,"),
        ("7", "it has 4 fields, but the header has 3", "c,8,x,y"),
        ("8", "'sum' is a row of totals, not a node", "sum,16,"),
        ("10", "the file ends in the middle of this row", "e,4"),
    ]


def test_a_cell_that_is_not_one_node_makes_no_node(workspace, tmp_path):
    nodes = ["n1,n2", "n9 n10", "n1;n2", "n[1-2]", "None", "-", "#n1", "Rack3 Tray4", "Node 12"]
    text = "node,start\n" + "".join(f'"{node}",2026-03-01\n' for node in nodes)
    take(workspace, write(tmp_path / "f.csv", text), max_reject_share=1)
    assert [row["node"] for row in raw_rows(workspace, "faults")] == ["Rack3 Tray4", "Node 12"]
    assert len(rejects(workspace)) == 7


def test_a_word_for_a_missing_id_is_no_id(workspace, tmp_path):
    rows = ["-,none", "Unknown,nan", "n[1-2],7.0"]
    text = "occurred_at,cause,node,job_id\n" + "".join(f"2026-03-01,x,{row}\n" for row in rows)
    outcome = take(workspace, write(tmp_path / "i.csv", text))
    found = [tuple(row.values()) for row in raw_rows(workspace, "interruptions", "node, job_id")]
    assert found == [(None, None), (None, None), ("n[1-2]", "7")]
    assert "node is a list in 1 row(s)" in outcome.warnings[0]


def test_a_record_that_begins_like_a_comment_or_a_total_is_kept(workspace, tmp_path):
    text = "reason,node,start,end\n# 41,a,2026-03-01,\nTotal,b,2026-03-01,\n# note,,,\nTotal,2 nodes,,\n"
    assert take(workspace, write(tmp_path / "f.csv", text)).source.rejected == 0
    assert [row["node"] for row in raw_rows(workspace, "faults")] == ["a", "b"]


def test_a_dotted_date_settles_nothing_for_one_with_slashes(workspace, tmp_path):
    path = write(tmp_path / "faults.csv", "node,started_at\na,04.03.2026\nb,05/03/2026\n")
    assert "--date-order" in refusal(workspace, path)


def test_a_table_may_go_back_before_2000_but_not_to_an_unset_clock(workspace, tmp_path):
    times = ["1998-03-01 10:00", "3/1/98 10:00", "888746400", "35855.4166667", "1970-01-01", "0"]
    text = "node,started_at\n" + "".join(f"p,{time}\n" for time in times)
    take(workspace, write(tmp_path / "f.csv", text), date_order="mdy", max_reject_share=1)
    assert [row[1] for row in faults(workspace)] == [datetime(1998, 3, 1, 10)] * 4
    assert len(rejects(workspace)) == 2


def test_ids_as_pandas_writes_them_and_full_width_typing(workspace, tmp_path):
    wide = "\uff47\uff11\uff16"
    text = f"job_id,start,state,gpus,nodes\n7.0,2026-03-01,RUNNING,{wide[1:]},{wide}\n8.0,2026-03-01,RUNNING,n/a,a\n"
    take(workspace, write(tmp_path / "j.csv", text), max_reject_share=1)
    (job,) = raw_rows(workspace, "jobs")
    assert (job["job_id"], job["gpus"], job["nodes"]) == ("7", 16, "g16")
    assert rejects(workspace)[0]["reason"] == "gpus is empty or unknown"
    inventory = write(tmp_path / "i.csv", "node,gpus\na,NaN\n")
    assert "gpus 'NaN' stands for no value" in refusal(workspace, inventory)
