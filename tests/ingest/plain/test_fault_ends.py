"""Which faults are open, and which have an end that the table doesn't give."""

from datetime import datetime

import pytest

from tests.support import raw_rows, refusal, take, write


def ends(workspace):
    rows = raw_rows(workspace, "faults")
    return ["unknown" if row["end_is_unknown"] else row["ended_at"] or "open" for row in rows]


def test_only_an_empty_end_or_a_word_for_it_is_open(workspace, tmp_path):
    unknown = ["N/A", "-", "unknown", "TBD", "?", "none", "NULL", "#REF!", "\\N", "0"]
    still_open = ["", " ", "Open", "ongoing", "9999-12-31"]
    text = "node,start,end\n" + "".join(f"a,2026-03-01,{end}\n" for end in unknown + still_open)
    outcome = take(workspace, write(tmp_path / "f.csv", text))
    assert ends(workspace) == ["unknown"] * 10 + ["open"] * 5
    assert any("the end of 10 fault(s) is unknown" in warning for warning in outcome.warnings)


def test_a_ticket_that_was_closed_with_no_end_is_not_open(workspace, tmp_path):
    text = """
        node,opened,resolved,closed,status
        a,2026-03-01,2026-03-02,2026-03-09,Closed
        b,2026-03-01,,2026-03-09,
        c,2026-03-01,,,Closed Complete
        d,2026-03-01,,,In Progress
    """
    take(workspace, write(tmp_path / "f.csv", text))
    assert ends(workspace) == [datetime(2026, 3, 2), "unknown", "unknown", "open"]


@pytest.mark.parametrize(
    "header",
    [
        "cmdb_ci,opened_at,resolved_at,short_description",
        "Configuration item,Opened,Closed,Short description",
        "Host,Created,Resolved,Summary",
        "server,created_at,solved_at,subject",
    ],
)
def test_ticket_systems_names_need_no_map(workspace, tmp_path, header):
    take(workspace, write(tmp_path / "f.csv", f"{header}\nnode,2026-03-01,2026-03-02,fan\n"))
    (row,) = raw_rows(workspace, "faults", "node, started_at, ended_at, description")
    assert list(row.values()) == ["node", datetime(2026, 3, 1), datetime(2026, 3, 2), "fan"]


def test_those_names_make_no_other_table_a_list_of_faults(workspace, tmp_path):
    text = "node,gpus,rack,switch,created_at,closed_at\na,8,r1,s1,2026-03-01,\n"
    assert take(workspace, write(tmp_path / "a.csv", text)).source.format == "inventory"
    assets = write(tmp_path / "b.csv", "host,created_at,title\na,2026-03-01,login node\n")
    assert "unknown" in refusal(workspace, assets)
    jobs = write(tmp_path / "c.csv", "job_id,state,gpus,node,created,closed\n1,FAILED,8,a,,\n")
    assert "of jobs it lacks the column started_at" in refusal(workspace, jobs)
