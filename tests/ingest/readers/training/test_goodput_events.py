import json

import pytest

from tests.support import ROOT, raw_rows, refusal, rejects, take, write

SAMPLES = ROOT / "data_samples/samples"


def timeline(workspace):
    rows = raw_rows(
        workspace,
        "training_events",
        "event, step, steps, strftime(started_at, '%M:%S') as a, strftime(ended_at, '%M:%S') as b",
    )
    return sorted((tuple(row.values()) for row in rows), key=lambda row: (row[3], row[0]))


@pytest.mark.parametrize("is_exported", [False, True])
def test_the_recorder(workspace, tmp_path, is_exported):
    lines = (SAMPLES / "goodput-events.recorder.jsonl").read_text().splitlines()
    if is_exported:
        lines = [json.dumps({"jsonPayload": json.loads(line)}) for line in reversed(lines)]
    take(workspace, write(tmp_path / "events.jsonl", "\n".join(lines)))
    assert timeline(workspace) == [
        ("job_start", None, None, "00:00", None),
        ("step", 0, 1, "01:00", "01:10"),
        ("step", 1, 1, "01:10", "01:20"),
        ("step", 2, 1, "01:20", "01:30"),
        ("step", 3, None, "01:30", None),
        ("job_start", None, None, "03:20", None),
        ("restore", 1, None, "04:20", "04:20"),
        ("step", 2, 1, "04:20", "04:30"),
        ("step", 3, None, "05:00", "05:10"),
        ("job_end", None, None, "05:10", None),
    ]


def test_the_recorders_saves_and_restores(workspace, tmp_path):
    def step(number, at):
        return {"job_name": "a", "step_count": number, "step_start_time": 1772341200 + at}

    def orbax(kind, number, at, seconds):
        key = "checkpoint_manager_blocking" if kind == "save" else "checkpoint_manager"
        times = {f"{key}_start_time": 1772341200 + at, f"{key}_duration_secs": seconds}
        return {"event_type": kind, "step": number} | times

    entries = [step(4, 0), orbax("save", 4, 10, 5), step(5, 15), step(6, 25)]
    entries += [orbax("restore", 4, 100, 20), step(5, 130), orbax("save", 5, 140, -1)]
    path = write(tmp_path / "e.jsonl", "\n".join(map(json.dumps, entries)))
    take(workspace, path, max_reject_share=1)
    assert timeline(workspace) == [
        ("step", 4, 1, "00:00", "00:15"),
        ("checkpoint", 4, None, "00:10", "00:15"),
        ("step", 5, 1, "00:15", "00:25"),
        ("step", 6, None, "00:25", None),
        ("restore", 4, None, "01:40", "02:00"),
        ("step", 5, None, "02:10", None),
    ]
    assert [row["line"] for row in rejects(workspace)] == ["7"]


def test_every_tenth_step_and_bad_lines(workspace, tmp_path):
    entry = '{{"job_name": "a", "step_count": {}, "step_start_time": {}}}'.format
    lines = [entry(0, 1772341200), entry(10, 1772341300), "{cut", entry(-1, 1), entry(20, '"x"')]
    take(workspace, write(tmp_path / "e.jsonl", "\n".join(lines)), max_reject_share=1, job="7")
    assert timeline(workspace)[0] == ("step", 9, 10, "00:00", "01:40")
    assert {row["job_id"] for row in raw_rows(workspace, "training_events")} == {"7"}
    assert [row["line"] for row in rejects(workspace)] == ["3", "4", "5"]


def test_resiliency_times_are_local_and_unsorted(workspace):
    take(workspace, SAMPLES / "goodput-events.resiliency.jsonl", timezone="Asia/Kolkata")
    assert timeline(workspace) == [
        ("job_start", None, None, "30:00", None),
        ("restore", 40, None, "32:00", "32:00"),
        ("step", 60, 20, "32:00", "35:00"),
        ("checkpoint", 60, None, "35:00", "35:00"),
        ("job_end", None, None, "36:00", None),
    ]


def test_an_array_is_refused_with_the_way_out(workspace, tmp_path):
    path = write(tmp_path / "e.json", '[{"job_name": "a", "job_start_time": 1772341200}]')
    assert "jq -c" in refusal(workspace, path)
