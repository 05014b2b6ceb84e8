"""nccl-tests, validations and link probes, as far as the raw rows."""

import gzip
import re
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as some

from fleetgauge.ingest.readers.nccl_tests.naming import UNNAMED, collective_of
from fleetgauge.ingest.readers.nccl_tests.runs import split_runs
from tests.support import raw_rows, reference_data, refusal, rejects, take, write
from tests.support.nccl_text import HEADER, NETWORK_ERROR, nccl_run

PAIR = nccl_run(["n1", "n2"], 40)


def real(name):
    return reference_data(f"training/nccl_tests/{name}.log")


def runs_of(text):
    return list(split_runs(enumerate(text.split("\n"), start=1)))


def results(workspace, columns):
    return [tuple(row.values()) for row in raw_rows(workspace, "collective_results", columns)]


def speeds(text):
    return [[(size.size_bytes, size.busbw_gb_s) for size in run.sizes] for run in runs_of(text)]


def test_the_real_suite_has_five_tests_of_80_ranks_on_10_hosts(workspace):
    assert take(workspace, real("h100_10node_80gpu_suite")).source.format == "nccl-tests"
    averages = {"all_reduce": 265.631, "all_gather": 218.677, "reduce_scatter": 216.683}
    averages |= {"alltoall": 47.1472, "sendrecv": 15.1671}
    assert results(workspace, "test, average_busbw_gb_s, ranks, hosts, status") == [
        (test, average, 80, 10, "pass") for test, average in averages.items() for _ in range(10)
    ]
    assert results(workspace, "size_bytes, busbw_gb_s")[9] == (17_179_869_184, 320.54)


def test_the_real_pair_fails_one_test_and_completes_the_next(workspace):
    take(workspace, real("h100_pair_network_failure"))
    rows = results(workspace, "test, status, ranks, hosts, average_busbw_gb_s, time_us, busbw_gb_s")
    assert len(rows) == 11
    assert rows[0] == ("alltoall", "fail", 8, 2, None, None, None)
    assert rows[-1] == ("sendrecv", "pass", 8, 2, 5.9895, 1.6e7, 1.09)
    assert "Test NCCL failure" in results(workspace, "message")[0][0]


def test_the_real_old_columns(workspace):
    source = take(workspace, real("superbench_allreduce_old_columns")).source
    rows = results(workspace, "test, ranks, hosts, nodes, average_busbw_gb_s, wrong")
    assert rows == [("all_reduce", 8, 1, None, 68.4048, None)] * 34
    assert results(workspace, "size_bytes, busbw_gb_s")[-1] == (8_589_934_592, 235.26)
    assert "add --node" in " ".join(source.warnings)


@pytest.mark.parametrize(
    ("file_name", "test"),
    [("out.log", "all_reduce"), ("alltoall.log", "all_reduce"), ("AllReduce_3.txt", "all_reduce")],
)
def test_an_old_run_is_named_by_its_bandwidths_whatever_the_file_says(file_name, test):
    (run,) = runs_of(real("superbench_allreduce_old_columns").read_text())
    assert collective_of(run, file_name) == test


def test_a_name_that_bandwidths_cannot_settle_comes_from_the_script_or_the_file():
    old = nccl_run(["n1", "n2"], 40, test=None)
    (bare,), (echoed,) = runs_of(old), runs_of(f"+ mpirun ./build/sendrecv_perf -b 8\n{old}")
    assert collective_of(bare, "out.log") == collective_of(bare, "allreduce+sendrecv") == UNNAMED
    assert collective_of(bare, "all_reduce.log") == "all_reduce"
    assert collective_of(echoed, "all_reduce.log") == "sendrecv"


@pytest.mark.parametrize(
    "label", ["0: ", "  12: ", "[1,0]<stdout>:", "\x1b[32m", "2026-03-01T10:00:00.5Z "]
)
def test_labels_change_no_result(label):
    text = real("h100_pair_network_failure").read_text()
    labelled = "".join(f"{label}{line}\n" for line in text.splitlines())
    assert [(r.name, r.ranks, r.sizes, r.failure) for r in runs_of(labelled)] == [
        (r.name, r.ranks, r.sizes, r.failure) for r in runs_of(text)
    ]


@pytest.mark.parametrize(
    ("names", "row"),
    [
        ("type time algbw busbw error time algbw busbw error", "float 5 1 2 0e+00 6 3 4 1e-07"),
        ("type redop time algbw busbw error time algbw busbw error", "float 5 1 2 N/A 6 3 4 N/A"),
        (
            "type redop root cputime algbw busbw #wrong i_p99 cputime algbw busbw #wrong i_p99 timestamp",
            "float sum -1 5 1 2 0 9 6 3 4 0 9 2026-03-01 10:00:00",
        ),
        (HEADER[13:], "float sum -1n1:7:7 [0] NCCL INFO Launch mode Parallel\n 5 1 2 0 6 3 4 0"),
    ],
)
def test_columns_are_found_by_the_header(names, row):
    top = PAIR[: PAIR.index(HEADER)]
    ((size,),) = (run.sizes for run in runs_of(f"{top}# size count {names}\n64 16 {row}\n"))
    assert (size.time_us, size.algbw_gb_s, size.busbw_gb_s, size.in_place_busbw_gb_s) == (
        5,
        1,
        2,
        4,
    )


@given(
    some.lists(some.tuples(some.sampled_from(["alltoall", None]), some.integers(0, 99)), max_size=5)
)
def test_runs_read_together_as_they_do_apart(cases):
    texts = [
        nccl_run(["a", "b"], n, test=t, failure=None if n % 3 else NETWORK_ERROR) for t, n in cases
    ]
    expected = [[(2**29, n / 2), (2**30, n)] if n % 3 else [] for _, n in cases]
    assert speeds("".join(texts)) == expected


def test_a_log_cut_anywhere_gives_no_other_speed():
    whole = [(2**29, 20), (2**30, 40)]
    for end in range(len(PAIR)):
        for found in speeds(PAIR[:end]):
            assert found == whole[: len(found)]


def test_outcomes(workspace, tmp_path):
    texts = [
        PAIR.replace("0 OK", "3 FAILED"),
        PAIR.replace(": 30.0", ": 30.0 FAILED"),
        nccl_run(["n1"], failure="Test CUDA failure common.cu:9 'out of memory'"),
        nccl_run(["n1"], failure="Test CUDA failure common.cu:9 'uncorrectable ECC error'"),
        nccl_run(["n1"], failure=NETWORK_ERROR),
        PAIR[: PAIR.index("# Out")] + "slurmstepd: error: *** JOB 5 ON n1 CANCELLED AT 2026 ***\n",
    ]
    assert take(workspace, write(tmp_path / "o.log", "".join(texts))).source.format == "nccl-tests"
    assert list({key: rest for key, *rest in results(workspace, "run_key, status, failure_kind")}.values()) == [
        ["fail", "hardware"],
        ["fail", "hardware"],
        ["fail", "setup"],
        ["fail", "hardware"],
        ["fail", "unknown"],
        ["error", None],
    ]  # fmt: skip


def test_a_saved_log_reads_like_a_clean_one_and_keeps_its_time(workspace, tmp_path):
    text = "\ufeff" + nccl_run(["localhost"], 40, at="START TIME: 2026-03-01T10:00:00+02:00")
    (tmp_path / "a.gz").write_bytes(gzip.compress(text.replace("\n", "\r\n")[:-4].encode()))
    take(workspace, tmp_path / "a.gz", node="n9")
    assert results(workspace, "nodes, started_at, busbw_gb_s, average_busbw_gb_s") == [
        ("n9", datetime(2026, 3, 1, 8), speed, None) for speed in (20, 40)
    ]


def test_a_broken_row_is_named_by_its_line(workspace, tmp_path):
    error = refusal(workspace, write(tmp_path / "a.log", PAIR.replace(" 40 40 0 ", " 40 0 ")))
    assert re.search(r"a\.log.*7.*not a whole row", error)


def test_a_training_log_that_begins_with_a_check_stays_one(workspace, tmp_path):
    text = PAIR + "using world size: 8, data-parallel-size: 8\n"
    assert take(workspace, write(tmp_path / "slurm-12.out", text)).source.format == "training-log"


def test_validations_take_the_words_that_people_write(workspace, tmp_path):
    cells = ["TRUE", "Passed", "0", "FAIL", "skipped", "maybe"]
    rows = "".join(f"n[1-2],t,2026-03-01,{cell},Multi-Rack\n" for cell in cells)
    path = write(tmp_path / "v.csv", f"Node,Test,Started At,Passed,Level\n{rows}")
    take(workspace, path, max_reject_share=0.5)
    assert raw_rows(workspace, "validations", "status, level") == [
        {"status": status, "level": "multi_rack"}
        for status in ("pass", "pass", "fail", "fail", "skip")
    ]
    assert ["passed 'maybe'" in row["reason"] for row in rejects(workspace)] == [True]


def test_validations_with_no_result_do_not_pass_for_faults(workspace, tmp_path):
    path = write(tmp_path / "v.csv", "node,test,started_at\nn1,burn-in,2026-03-01\n")
    assert "lacks the column passed" in refusal(workspace, path)


def test_a_probes_unit_must_tell_bits_from_bytes(workspace, tmp_path):
    cells = ["2,\u00b5s", "2,nsec", "2,Gbps", "2,GBps", "0,GB/s", "2,gb/s", "0,us", "-1,us"]
    rows = "".join(f"2026-03-01,n1,0,{cell}\n" for cell in cells)
    take(
        workspace,
        write(tmp_path / "p.csv", f"probed_at,node,link,value,unit\n{rows}"),
        max_reject_share=0.5,
    )
    units = [row["unit"] for row in raw_rows(workspace, "link_probes")]
    assert (units, len(rejects(workspace))) == (["us", "ns", "Gb/s", "GB/s", "GB/s"], 3)
