"""MLPerf logs, setups and peaks, as far as the raw store."""

import gzip

import pytest

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.workspace.peaks import read_peaks
from tests.support import ROOT, raw_rows, reference_data, rejects, take, write

SAMPLE = (ROOT / "data_samples/samples/mllog.txt").read_text()
LINES = SAMPLE.splitlines()
STEPS = [(1, 1, 0.9, 131072), (2, 1, 0.5, 131072), (3, 1, 0.5, 131072), (4, 1, 0.5, 131072)]


def steps(workspace):
    rows = raw_rows(workspace, "training_events")
    return [(r["step"], r["steps"], r["step_s"], r["tokens"]) for r in rows if r["event"] == "step"]


def setups(workspace, columns):
    return [tuple(row.values()) for row in raw_rows(workspace, "training_setups", columns)]


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(b"\xef\xbb\xbf" + SAMPLE.replace("\n", "\r\n").encode()),
        "".join(f"  0: \x1b[32m{line}\x1b[0m\n[NeMo I 2026-03-01 00:00:00 x:1] chatter\n" for line in LINES).encode(),
        "\n".join(LINES[:2] + [line * 2 for line in LINES[2:]]).encode(),
    ],
    ids=["windows and gzip", "among a job's output", "two ranks on a line"],
)  # fmt: skip
def test_a_log_as_people_save_it_reads_like_a_clean_one(workspace, tmp_path, saved):
    (path := tmp_path / "result_0.txt").write_bytes(saved)
    assert take(workspace, path).source.format == "mllog"
    assert steps(workspace) == STEPS
    assert setups(workspace, "job_id, nodes, precision, timed_s") == [
        ("llama31_8b-20260301T000005-7", 2, "fp8", 3.0)
    ]


def test_a_damaged_line_is_rejected_and_an_unfinished_one_left_out(workspace, tmp_path):
    text = "\n".join([*LINES[:14], LINES[14][:90], LINES[15], LINES[16][:90]])
    source = take(workspace, write(tmp_path / "a.log", text), max_reject_share=0.5).source
    assert [step[:2] for step in steps(workspace)] == [(1, 1), (3, 2)]
    assert len(rejects(workspace)) == 1
    assert "no run_stop" in " ".join(source.warnings)
    assert setups(workspace, "status, timed_s") == [("unfinished", None)]


def test_two_runs_in_a_file_stay_apart_and_blocks_stand_in_for_steps(workspace, tmp_path):
    later = "\n".join(line for line in LINES if "tracked_stats" not in line)
    take(workspace, write(tmp_path / "a.log", SAMPLE + later.replace(": 17723", ": 17724")))
    assert steps(workspace) == [*STEPS, (4, 4, pytest.approx(0.6), 4 * 131072)]
    assert len(set(setups(workspace, "job_id"))) == 2


@pytest.mark.parametrize(
    ("name", "system", "options", "gpus"),
    [
        ("a.log", "2xNVIDIA GB200", {}, 8),
        ("a.log", "8xGB200", {}, None),
        ("a.log", "2xDGX H100", {}, None),
        ("dgx_ngpu16_nemo/llama/result_0.txt", "2xDGX H100", {}, 16),
        ("a_16gpu.log", "2xNVIDIA GB200", {}, None),
        ("a_16gpu.log", "2xNVIDIA GB200", {"nodes": 2, "gpus_per_node": 2}, 4),
    ],
)
def test_gpus_are_never_guessed_in_silence(workspace, tmp_path, name, system, options, gpus):
    path = write(tmp_path / name, SAMPLE.replace("2xNVIDIA GB200", system))
    warnings = " ".join(take(workspace, path, **options).source.warnings)
    assert {row["gpus"] for row in raw_rows(workspace, "training_events")} == {gpus}
    assert ("--gpus-per-node" in warnings) == (not options)


def test_megatron_logs_state_their_precision(workspace):
    take(workspace, reference_data("training/megatron/bigscience_n4_1809579_cancelled.out"))
    take(workspace, reference_data("training/megatron/alps_2339779_failed_resume.out"))
    assert set(setups(workspace, "job_id, precision")) == {("1809579", "fp16"), ("2339779", "bf16")}


def test_a_running_total_of_tokens_is_warned_of(workspace, tmp_path):
    def warnings(job, tokens):
        rows = "".join(f"{job},step,2026-03-01T00:0{n}:00Z,{n},{tokens(n)}\n" for n in range(1, 7))
        path = write(tmp_path / f"{job}.csv", f"job_id,event,started_at,step,tokens\n{rows}")
        return " ".join(take(workspace, path).source.warnings)

    assert "running total" in warnings(1, lambda step: 4096 * step)
    assert "running total" not in warnings(2, lambda step: 4096)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('x,bf16,"1,979"', "dense_tflops is '1,979'"),
        ("x,bf16,0", "dense_tflops is '0'"),
        ("x,,9", "needs a platform and a precision"),
        ("x,bf16,9\nX,bfloat16,8", "x in bf16 is listed twice"),
    ],
)
def test_a_bad_peak_is_refused(tmp_path, rows, cause):
    with pytest.raises(DataError, match=cause):
        read_peaks(write(tmp_path / "peaks.csv", f"platform,precision,dense_tflops\n{rows}"))
