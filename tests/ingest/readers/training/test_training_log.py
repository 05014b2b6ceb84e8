import random
from datetime import UTC, date, datetime, timedelta

import pytest

from fleetgauge.ingest import ingest, limits
from tests.support import ROOT, raw_rows, refusal, rejects, take, write

ORIGIN = datetime(2026, 3, 1)
SAMPLES = ROOT / "data_samples/samples"


def at(seconds, form="%Y-%m-%d %H:%M:%S.%f"):
    return (ORIGIN + timedelta(seconds=seconds)).strftime(form)


def step(number, ended=None, took=2.0):
    stamp = "" if ended is None else f"[{ended if isinstance(ended, str) else at(ended)}]"
    return f" {stamp} iteration {number:8}/ 900 | elapsed time per iteration (ms): {took * 1e3} |"


def launch(seconds):
    return [
        "using world size: 8, data-parallel size: 8",
        f"[before the start of training step] datetime: {at(seconds)}",
    ]


def watchdog(stamp, rank=0):
    return (
        f"[rank{rank}]:[E{stamp} ProcessGroupNCCL.cpp:694] [Rank 1] Watchdog caught collective "
        "operation timeout: WorkNCCL(SeqNum=5, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600001"
    )


def timeline(workspace, *kinds, more=()):
    """(event, step, start, end), in seconds from the origin."""

    def seconds(time):
        return time and round((time - ORIGIN).total_seconds(), 3)

    return [
        (r["event"], r["step"], seconds(r["started_at"]), seconds(r["ended_at"]), *map(r.get, more))
        for r in raw_rows(workspace, "training_events")
        if not kinds or r["event"] in kinds
    ]


@pytest.fixture
def read(workspace, tmp_path):
    def read(*lines, name="slurm-7.out", **options):
        return take(workspace, write(tmp_path / name, "\n".join(lines) + "\n"), **options)

    return read


def simulated_job(rng, every, stamp_form, prefix):
    """A log of three launches, with the true end of each step and span of each save."""
    lines, ends, saves, now, saved = [], {}, [], 0.0, 0
    for attempt in range(3):
        now += 500
        lines += [f"START TIME: {at(now, '%a %b %d %H:%M:%S UTC %Y')}", launch(0)[0]]
        lines.append(f"  log_interval ...... {every}")
        if saved:
            lines.append(f" successfully loaded checkpoint from /c [ t 1/1 ] at iteration {saved}")
        now += 60
        lines.append(launch(now)[1])
        since_line = []
        for number in range(saved + 1, saved + rng.randint(40, 90)):
            since_line.append(round(rng.uniform(1.25, 1.35), 3))
            now += since_line[-1]
            ends[attempt, number] = now
            if number % every == 0:
                mean = sum(since_line) / len(since_line)
                lines.append(step(number, stamp_form and at(now, stamp_form), mean))
                since_line = []
            if number % 25 == 0:
                saves.append((number, now, now + 7.5))
                lines += [
                    f"saving checkpoint at iteration {number} to /c",
                    f"  successfully saved checkpoint from iteration {number} to /c",
                    "    save-checkpoint .....: (7400.00, 7500.00)",
                ]
                now, saved = now + 7.5, number
        now = round(now)
    return [line if "TIME" in line else prefix + line for line in lines], ends, saves


@pytest.mark.parametrize("every", [1, 10])
@pytest.mark.parametrize(
    ("stamp_form", "prefix"),
    [("%Y-%m-%d %H:%M:%S.%f", ""), ("%Y-%m-%d %H:%M:%S", "12: [default3]:"), (None, " 0: ")],
)
def test_any_way_of_logging_gives_the_true_times(read, workspace, every, stamp_form, prefix):
    lines, ends, saves = simulated_job(random.Random(every), every, stamp_form, prefix)
    read(*lines)
    starts = [row[2] for row in timeline(workspace, "job_start")]
    assert len(starts) == 3
    for _, number, start, end, steps in timeline(workspace, "step", more=["steps"]):
        attempt = sum(start > launched for launched in starts) - 1
        assert end == pytest.approx(ends[attempt, number], abs=0.25)
        assert (end - start) / steps == pytest.approx(1.3, abs=0.06)
    found = [row[1:] for row in timeline(workspace, "checkpoint")]
    assert found == [pytest.approx(save, abs=0.25) for save in saves]


def test_time_that_the_steps_do_not_explain_is_left_out_of_them(read, workspace):
    read(*launch(0), step(1, 2), step(2, 64))
    assert timeline(workspace, "step") == [("step", 1, 0, 2), ("step", 2, 62, 64)]


def test_a_log_that_starts_in_the_middle_and_just_stops(read, workspace):
    read(step(110, 100), step(120, 120), f"[{at(120)}] saving checkpoint at iteration 120 to /c")
    assert timeline(workspace, more=["succeeded"]) == [
        ("step", 110, 80, 100, None),
        ("step", 120, 100, 120, None),
        ("checkpoint", 120, 120, None, None),
    ]


def test_an_asynchronous_save_blocks_only_until_it_is_handed_off(read, workspace):
    read(
        *launch(0),
        step(1, 2),
        f"[{at(2)}] saving checkpoint at iteration 1 to /c",
        f"[{at(3)}] scheduled an async checkpoint save at iteration 1 to /c",
        step(2, 5),
        f"[{at(5)}] successfully saved checkpoint from iteration 1 to /c",
        step(3, 7),
    )
    assert timeline(workspace, "checkpoint", more=["is_blocking"]) == [
        ("checkpoint", 1, 2, 3, True),
        ("checkpoint", 1, 3, 5, False),
    ]
    assert timeline(workspace, "step")[1:] == [("step", 2, 3, 5), ("step", 3, 5, 7)]


def test_a_rollback_inside_one_launch(read, workspace):
    read(
        *launch(0),
        *(step(n, 2 * n) for n in (1, 2, 3)),
        " successfully loaded checkpoint from /c [ t 1/1, p 1/1 ] at iteration 1",
        "    load-checkpoint ....: (9000.0, 10000.0)",
        step(2, 102),
    )
    assert timeline(workspace)[-2:] == [("restore", 1, 90, 100), ("step", 2, 100, 102)]
    assert len(timeline(workspace, "job_start")) == 1


def test_a_fine_tune_loads_step_zero(read, workspace):
    read(
        launch(0)[0],
        " loading checkpoint from /base at iteration 5000",
        " successfully loaded checkpoint from /base at iteration 0",
        launch(10)[1],
        step(10, 30),
    )
    assert timeline(workspace, "restore", "step") == [("restore", 0, 10, 10), ("step", 10, 10, 30)]


def test_a_log_that_runs_through_the_hour_that_repeats(read, workspace):
    stamps = ["01:40", "02:10", "02:40", "02:10", "02:40", "03:10"]
    lines = [step(n, f"2026-10-25 {time}:00", 1800) for n, time in enumerate(stamps, 1)]
    read(*lines, timezone="Europe/Zurich")
    first = datetime(2026, 10, 24, 23, 40)
    ends = [row["ended_at"] for row in raw_rows(workspace, "training_events")]
    assert ends == [first + timedelta(minutes=30 * n) for n in range(6)]


def test_a_log_with_no_time_at_all_ends_at_as_of(read, workspace):
    outcome = read(step(10), step(20), as_of=ORIGIN.replace(minute=1, tzinfo=UTC))
    assert timeline(workspace) == [("step", 10, 20, 40), ("step", 20, 40, 60)]
    assert outcome.warnings == ()
    assert "--as-of" in read(step(30), name="slurm-8.out").warnings[0]


def test_a_watchdog_takes_its_year_from_the_log_even_at_new_year(read, workspace):
    read(step(1, "2025-12-31 23:55:00"), watchdog("101 00:05:00.5"), watchdog("101 00:05:01.5", 1))
    (hang,) = [row for row in raw_rows(workspace, "training_events") if row["timeout_s"]]
    assert hang["started_at"] == datetime(2025, 12, 31, 23, 55, 0, 500_000)


def test_a_watchdog_with_no_year_or_no_stamp(read, workspace):
    read(watchdog("0301 00:20:00.0"), start_date=date(2026, 2, 1))
    read(*launch(0), step(1, 2), watchdog(""), name="slurm-8.out")
    assert [row[2:] for row in timeline(workspace, "watchdog_timeout")] == [(600, 1200), (2, 602)]


def test_the_stderr_of_a_requeued_job_has_a_hang_for_each_attempt(read, workspace):
    cancel = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-03-01T{} DUE TO JOB REQUEUE ***"
    read(
        watchdog("301 01:00:00.0"),
        cancel.format("01:01:00"),
        watchdog("301 01:01:02.0", 1),
        watchdog("301 05:00:00.0"),
        cancel.format("05:01:00"),
    )
    assert [row[3] for row in timeline(workspace, "watchdog_timeout")] == [3600, 18000]
    assert [row[2] for row in timeline(workspace, "job_end")] == [3660, 18060]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["ImportError: harmless", step(2, 4)], None),
        (["RuntimeError: CUDA error: ECC"], "RuntimeError: CUDA error: ECC"),
        (["[rank1]: DistBackendError: NCCL", "[rank2]: ValueError: bad"], "ValueError: bad"),
        (["srun: error: n1: task 3: Segmentation fault"], "Segmentation fault"),
        (["srun: error: n1: tasks 0-3: Killed"], None),
        ([f"[after training is done] datetime: {at(3)}", "OSError: at exit"], None),
        (["*** JOB 7 ON n1 CANCELLED AT 2026-03-01T00:00:09 ***", "[rank1]: OSError: gone"], None),
    ],
)
def test_which_errors_are_crashes(read, workspace, lines, cause):
    read("ModuleNotFoundError: harmless", *launch(0), step(1, 2), *lines)
    details = [row[-1] for row in timeline(workspace, "crash", more=["detail"])]
    assert details == ([cause] if cause else [])


@pytest.mark.parametrize(
    ("name", "options", "job_id", "warns"),
    [
        ("slurm-123.out", {}, "123", False),
        ("slurm-123_4.err", {}, "123_4", False),
        ("slurm-123.out", {"job": "9"}, "9", False),
        ("gpt_n4_2026-03-01_4567.log", {}, "4567", True),
        ("pretrain.log", {}, "pretrain", True),
        ("pretrain.log.1.bz2", {}, "pretrain", True),
    ],
)
def test_the_job_id(read, workspace, name, options, job_id, warns):
    outcome = read(step(1, 2), name=name, **options)
    assert raw_rows(workspace, "training_events", "job_id") == [{"job_id": job_id}]
    assert any("--job" in warning for warning in outcome.warnings) == warns


def test_a_name_with_two_numbers_is_refused(workspace, tmp_path):
    path = write(tmp_path / "gpt_1024_4567.out", step(1, 2))
    assert "could be 1024 or 4567; add --job" in refusal(workspace, path)


def test_a_damaged_step_line_is_rejected_and_one_being_written_is_not(workspace, tmp_path):
    lines = [step(1, 2), step(2, 4).replace("iteration   ", "iter"), step(3, 6), step(4)[:-4]]
    take(workspace, write(tmp_path / "slurm-7.out", "\n".join(lines)), max_reject_share=0.5)
    assert [row["line"] for row in rejects(workspace)] == ["2"]
    assert timeline(workspace, more=["steps"])[-1] == ("step", 3, 2, 6, 2)


def test_too_many_marks_are_refused(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TRAINING_LOG_MARKS", 2)
    path = write(tmp_path / "slurm-7.err", "[rank1]: OSError: gone\n" * 3)
    assert "over 2 lines" in refusal(workspace, path)


def test_nemo_counts_steps_from_zero(workspace):
    take(workspace, SAMPLES / "training-log.nemo.out")
    assert timeline(workspace, "restore", "step", "checkpoint") == [
        ("restore", 50, 3630, 3640),
        ("step", 51, 3640, 3645),
        ("step", 52, 3645, 3650),
        ("checkpoint", 52, 3650, 3653.5),
        ("step", 53, 3653.5, 3658.5),
        ("checkpoint", 52, 3653.5, 3658),
    ]


@pytest.mark.parametrize("ranks", [1, 3])
def test_torchtitan_from_any_number_of_ranks(read, workspace, ranks):
    lines = (SAMPLES / "training-log.torchtitan.out").read_text().splitlines()
    read(*(line for line in lines for _ in range(ranks)), name="titan.log")
    assert timeline(workspace, more=["tokens", "tflops_per_gpu", "gpus"]) == [
        ("job_start", None, 7200, None, None, None, 16),
        ("restore", 500, 7221, 7230, None, None, 16),
        ("training_start", None, 7230.25, None, None, None, 16),
        ("step", 510, 7230.25, 7260.25, 10 * 16 * 2048, 1020.5, 16),
        ("checkpoint", 510, 7260.25, 7272.25, None, None, 16),
        ("step", 520, 7280.25, 7310.25, 10 * 16 * 2048, 1020.5, 16),
        ("job_end", None, 7312, None, None, None, 16),
    ]


def test_lines_in_any_order_and_cut_anywhere_never_break_the_reader(workspace, tmp_path):
    rng = random.Random(1)
    lines = [x for p in sorted(SAMPLES.glob("training-log*")) for x in p.read_text().splitlines()]
    for number in range(15):
        chosen = [
            x[: rng.choice([None] * 9 + [rng.randrange(len(x))])] for x in rng.sample(lines, 25)
        ]
        write(tmp_path / "logs" / f"slurm-{number}.out", "\n".join(chosen) + "\n")
    outcomes = ingest(workspace, [tmp_path / "logs"], max_reject_share=1)
    assert all(outcome.status == "ingested" or "--job" in outcome.error for outcome in outcomes)
    assert all("step line" in row["reason"] for row in rejects(workspace))


def test_an_error_with_no_time_at_all_is_not_placed_by_the_time_of_the_file(read, workspace):
    assert "--as-of" in read("[rank1]: ValueError: bad").warnings[0]
    assert timeline(workspace) == []
    read("[rank1]: ValueError: bad", as_of=ORIGIN.replace(tzinfo=UTC))
    assert timeline(workspace) == [("crash", None, 0, None)]


def test_steps_with_no_known_start_make_no_row(read, workspace):
    line = "[titan] {} - root - INFO - step: {}  loss: 3.1  tps: 683".format
    read(line(at(60), 510), line(at(90), 520))
    assert timeline(workspace) == [("step", 520, 60, 90)]
