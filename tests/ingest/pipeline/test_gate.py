import subprocess
import sys

import pytest

from fleetgauge.ingest import ingest
from tests.support import raw_rows, refusal, rejects, snapshot, take, write

JOB_HEADER = "job_id,started_at,ended_at,state,gpus,nodes"
IMPOSSIBLE_JOBS = {
    "1,2026-03-02,2026-03-01,FAILED,8,a": "ended_at (2026-03-01 00:00:00) is before started_at (2026-03-02 00:00:00)",
    "2,2026-03-01,2026-03-02,FAILED,-8,a": "gpus is negative (-8)",
    "3,2026-03-01,2026-03-02,FAILED,1.5,a": "gpus '1.5' is not a whole number",
    "4,2026-03-01,2026-03-02,FAILED,inf,a": "gpus 'inf' is not a number",
    "5,2026-03-01,2026-03-02,EXPLODED,8,a": "state 'EXPLODED' is none of Slurm's, such as COMPLETED, FAILED or NODE_FAIL",
    "6,2026-03-01,,NODE_FAIL,8,a": "ended_at is empty, but the state is NODE_FAIL",
    "7,,2026-03-02,FAILED,8,a": "started_at is empty, but the state is FAILED",
    "8,2026-03-01,2026-03-02,FAILED,8,a[3-1]": "nodes 'a[3-1]' has a range that descends",
    "9,2026-03-01,2026-03-02,FAILED,8,a[1-": "nodes 'a[1-' is not a host list such as gpu[01-08,12]",
    "10,2026-03-01,soon,FAILED,8,a": "ended_at 'soon' is not a time; write it as 2026-03-01 14:30:00",
    "11,2026-03-01,2026-03-02,FAILED,,a": "gpus is empty or unknown",
    ",2026-03-01,2026-03-02,FAILED,8,a": "job_id is empty; add --job",
}  # fmt: skip


def inventory(path, good, bad):
    rows = [f"good{n},8" for n in range(good)] + [f"bad{n},-1" for n in range(bad)]
    return write(path, "\n".join(["node,gpus", *rows]) + "\n")


def test_impossible_rows_go_to_rejects_with_file_line_and_reason(workspace, tmp_path):
    good = [f"ok{n},2026-03-01,2026-03-02,Cancelled by 0,8,a" for n in range(200)]
    path = write(tmp_path / "jobs.csv", "\n".join([JOB_HEADER, *IMPOSSIBLE_JOBS, *good]) + "\n")
    source = take(workspace, path).source
    assert (source.rows, source.rejected) == (200, len(IMPOSSIBLE_JOBS))
    assert {row["state"] for row in raw_rows(workspace, "jobs")} == {"CANCELLED"}
    assert rejects(workspace) == [
        {"file": str(path), "line": str(line), "reason": reason, "text": text}
        for line, (text, reason) in enumerate(IMPOSSIBLE_JOBS.items(), start=2)
    ]


def test_at_the_limit_a_file_passes_and_past_it_nothing_changes(workspace, tmp_path):
    assert take(workspace, inventory(tmp_path / "a.csv", good=18, bad=2)).source.rejected == 2
    before = snapshot(workspace.root)
    error = refusal(workspace, inventory(tmp_path / "b.csv", good=17, bad=2))
    assert "b.csv, line 19: gpus is negative (-1); with 2 of 19 rows rejected" in error
    assert snapshot(workspace.root) == before


def test_the_limit_is_a_setting(workspace, tmp_path):
    write(workspace.settings_file, "[ingest]\nmax_reject_share = 0")
    assert "over the limit of 0%" in refusal(workspace, inventory(tmp_path / "a.csv", 999, 1))


def test_a_refused_file_does_not_hold_back_the_others(workspace, tmp_path):
    paths = [inventory(tmp_path / f"{n}.csv", good=n + 1, bad=5 * (n % 2)) for n in range(3)]
    outcomes = ingest(workspace, paths)
    assert [outcome.status for outcome in outcomes] == ["ingested", "refused", "ingested"]
    assert [source.rows for source in workspace.sources()] == [1, 3]
    assert rejects(workspace) == []


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("node,gpus\na,8\nb,100", "on line 3, gpus is outside 0 to 72"),
        (
            "occurred_at,cause\n2026-03-01,x\n2096-03-01,x",
            "on line 3, occurred_at is in the future",
        ),
    ],
)
def test_implausible_values_are_warned_of_in_the_right_file(workspace, tmp_path, text, warning):
    plausible = write(tmp_path / "a.csv", "\n".join(text.splitlines()[:2]))
    first, second = ingest(workspace, [plausible, write(tmp_path / "b.csv", text)])
    assert first.warnings == ()
    assert second.warnings[0].startswith(warning)


def test_every_row_of_a_long_file_is_checked(workspace, tmp_path):
    gpus = {31_337: 2048, 40_001: 73, 59_999: 576}
    rows = (f"n{n},{gpus.get(n, 8)}\n" for n in range(60_000))
    outcome = take(workspace, write(tmp_path / "a.csv", "node,gpus\n" + "".join(rows)))
    assert [(r["line"], r["reason"][:12]) for r in rejects(workspace)] == [
        ("31339", "gpus is 2048")
    ]
    assert outcome.warnings == (
        "on line 40003 and 1 more, gpus is outside 0 to 72; is it the count for one node?",
    )


@pytest.mark.slow
def test_a_plain_ingest_does_not_import_great_expectations(workspace, tmp_path):
    script = (
        "import sys; from fleetgauge.ingest import ingest; from fleetgauge.warehouse import Workspace; "
        "print(ingest(Workspace(sys.argv[1]), sys.argv[2:])[0].status, 'great_expectations' in sys.modules)"
    )
    command = [sys.executable, "-c", script, workspace.root, inventory(tmp_path / "a.csv", 18, 1)]
    assert subprocess.check_output(command, text=True) == "ingested False\n"


@pytest.mark.slow
def test_data_docs_on_request(workspace, tmp_path):
    ingest(workspace, [inventory(tmp_path / "a.csv", 1, 1)], data_docs=tmp_path / "report")
    page = (tmp_path / "report" / "index.html").read_text()
    assert "inventory.files" in page
    assert "a.csv, line 3: gpus is negative (-1)" in page


def test_a_formula_in_a_reject_stays_text(workspace, tmp_path):
    take(workspace, write(tmp_path / "a.csv", "node,gpus\n=cmd|x,-1\n"), max_reject_share=1)
    assert rejects(workspace)[0]["text"] == "'=cmd|x,-1"
