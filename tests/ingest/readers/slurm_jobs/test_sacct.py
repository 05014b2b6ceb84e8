import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from fleetgauge.ingest import ingest
from fleetgauge.warehouse import Workspace
from tests.support import raw_rows, reference_data, refusal, rejects, take

HEADER = "JobID|State|Start|End|NodeList|AllocTRES|JobName"
TIMES = "2025-03-04T10:00:00|2025-03-04T11:00:00"


def row(number, name="fit", state="COMPLETED"):
    return f"{number}|{state}|{TIMES}|g[1,3]|cpu=2,gres/gpu=8|{name}"


@pytest.fixture
def export(tmp_path):
    def save(*lines, end="\n"):
        path = tmp_path / "export.txt"
        path.write_text("\n".join(lines) + end, encoding="utf-8")
        return path

    return save


def read(workspace, path, columns, /, **options):
    outcome = take(workspace, path, **{"timezone": "UTC"} | options)
    assert outcome.source.format == "sacct"
    return [tuple(found.values()) for found in raw_rows(workspace, "jobs", columns)]


@pytest.mark.parametrize(
    ("delimiter", "is_trailing", "has_header"),
    [
        ("|", True, True),
        ("|", True, False),
        (";|;", False, False),
        ("\t", False, True),
        (",", False, True),
        (" ", False, True),
        ("'%", True, True),
        ("<SEP>", False, True),
        ("¦", False, False),
    ],
)
def test_any_delimiter_gives_the_same_jobs(workspace, export, delimiter, is_trailing, has_header):
    lines = [HEADER] * has_header + [row(1), row("1.0"), row(2, "a|b", "CANCELLED by 7")]
    path = export(*((line + "|" * is_trailing).replace("|", delimiter) for line in lines))
    columns = () if has_header else tuple(f"{HEADER}%40".split("|"))
    assert read(
        workspace, path, "job_id, cancelled_by, nodes, gpus, job_name", columns=columns
    ) == [
        ("1", None, "g[1,3]", 8, "fit"),
        ("2", "7", "g[1,3]", 8, f"a{delimiter}b"),
    ]


NAMES = st.text("ab|\"' \\é", min_size=1, max_size=6).map("x{}x".format)


@settings(max_examples=8, phases=[Phase.generate])
@given(st.lists(st.tuples(NAMES, st.booleans()), min_size=5, max_size=30), st.integers(0, 6))
@pytest.mark.slow
def test_free_text_in_any_column_moves_no_field(names, position):
    def placed(line, name):
        cells = line.split("|")[:-1]
        return "|".join([*cells[:position], name, *cells[position:]])

    texts = [name.replace("|", "") + "\nmore" if breaks else name for name, breaks in names]
    lines = [placed(HEADER, "JobName"), *(placed(row(n), text) for n, text in enumerate(texts, 1))]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export")
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        found = read(Workspace(Path(folder, "workspace")), path, "job_id, gpus, job_name")
    assert found == [(str(n), 8, text) for n, text in enumerate(texts, 1)]


def test_a_name_of_several_lines_is_whole(workspace, export):
    path = export(HEADER, row(1, "one\ntwo\nthree"), row(2))
    assert read(workspace, path, "job_name") == [("one\ntwo\nthree",), ("fit",)]


def test_fields_between_two_free_texts_are_not_guessed(workspace, export):
    path = export(
        "JobID|JobName|Account|Comment|State|Start|End|AllocTRES",
        f"1|a|b|team|note|FAILED|{TIMES}|gres/gpu=8",
    )
    assert read(workspace, path, "account, state, gpus") == [(None, "FAILED", 8)]
    assert "some fields are unknown" in workspace.sources()[0].warnings[0]


def test_lines_that_are_no_records_are_rejected_and_the_rest_are_kept(workspace, export):
    path = export(
        HEADER,
        row(1),
        "2|FAILED|2025-03-04T10:00:00",
        row(3),
        HEADER,
        "sacct: error: slurmdbd timed out",
        row("x"),
        row(5).replace("T10", "T25"),
        row(6, state="LOST"),
        "7|COMPL",
        end="",
    )
    assert read(workspace, path, "job_id", max_reject_share=1) == [("1",), ("3",)]
    assert [int(reject["line"]) for reject in rejects(workspace)] == [3, 6, 7, 8, 9, 10]


def test_joined_exports_with_other_fields_are_refused(workspace, export):
    path = export(HEADER, row(1), HEADER.replace("Start|End", "End|Start"), row(2))
    assert "line 3: another export" in refusal(workspace, path)


@pytest.mark.parametrize("time", ["Ystday 12:00", "12:00:05", "6 Jun 2020", "6 Jun 12:00"])
def test_relative_times_are_refused(workspace, export, time):
    path = export(HEADER, row(1).replace("2025-03-04T10:00:00", time))
    assert "SLURM_TIME_FORMAT=%s" in refusal(workspace, path)


def test_other_spellings_of_time_and_unit_suffixes(workspace, export):
    path = export(
        "JobID|State|Start|Elapsed|Timelimit|NNodes|AllocTRES",
        "1|FAILED|2025-03-04T12:00:00+0200|1-02:03:04|2-00:00:00|2K|gres/gpu=16K,gres/gpumem=80G",
        "2|FAILED|Tue Mar 04 10:00:00 2025|05:06|UNLIMITED|1|gres/gpumem=80G,gres/gpuutil=5",
    )
    start = datetime(2025, 3, 4, 10)
    assert read(workspace, path, "started_at, ended_at, time_limit_s, node_count, gpus") == [
        (start, start + timedelta(seconds=93_784), 172_800, 2048, 16_384),
        (start, start + timedelta(seconds=306), None, 1, 0),
    ]


def test_elapsed_settles_the_hour_that_the_clocks_repeat(workspace, export):
    zone, change = ZoneInfo("Europe/Berlin"), datetime(2025, 10, 26, 1, tzinfo=UTC)
    minutes = (-100, -50, -10, 5, 40, 130)
    spans = [(a, b) for a in minutes for b in minutes if a < b]

    def at(minute):
        return change + timedelta(minutes=minute)

    def local(minute):
        return f"{at(minute).astimezone(zone):%Y-%m-%dT%H:%M:%S}"

    path = export(
        "JobID|State|Start|End|ElapsedRaw|Suspended|AllocTRES",
        *(
            f"{n}|FAILED|{local(a)}|{local(b)}|{(b - a - 5) * 60}|00:05:00|gres/gpu=1"
            for n, (a, b) in enumerate(spans, 1)
        ),
    )
    found = read(workspace, path, "started_at, ended_at", timezone=zone.key)
    # Within one of the two hours, nothing tells which. It is read as the second.
    spans[spans.index((-50, -10))] = (10, 50)
    assert found == [tuple(at(m).replace(tzinfo=None) for m in span) for span in spans]
    (warning,) = workspace.sources()[0].warnings
    assert warning.startswith("in 2 row(s)")


def test_a_failed_step_goes_to_its_own_attempt_in_any_order(workspace, export):
    path = export(
        "JobID|State|ExitCode|Start|End",
        "1.0|CANCELLED|0:9|1741082500|1741082600",
        "1.1|OUT_OF_MEMORY|0:125|1741083000|1741083050",
        "1.extern|CANCELLED|0:15|1741083000|1741083100",
        "1.0|CANCELLED|0:6|1741090000|1741090100",
        "1|COMPLETED|0:0|1741083000|1741083100",
        "1|REQUEUED|0:0|1741082400|1741082600",
    )
    assert read(workspace, path, "failed_steps, step_signal") == [(None, None), (1, 9)]


def test_cut_values_are_unknown_and_never_misread(workspace, export):
    widths = (8, 8, 10, 10, 10, 10, 10, 12)

    def line(*cells):
        padded = (c.encode().rjust(w).decode() for c, w in zip(cells, widths, strict=True))
        return " ".join(padded) + " "

    times = ("1741082400", "1741086000")
    path = export(
        line("JobID", "JobIDRaw", "JobName", "State", "Start", "End", "NodeList", "AllocTRES"),
        line(*("-" * width for width in widths)),
        line("1", "1", "grö 学", "OUT_OF_ME+", *times, "gpu[1-2,4+", "gres/gpu=12+"),
        line("2000_10+", "2011", "long-name+", "CANCELLED+", *times, "g1", "gres/gpu=4,+"),
        line("2000_10+", "2011.ba+", "batch", "CANCELLED", *times, "g1", "gres/gpu=4"),
        " " * 3 + line("3", "3", "shifted", "COMPLETED", *times, "g1", "gres/gpu=4"),
    )
    assert read(workspace, path, "job_id, job_name, state, nodes, gpus", max_reject_share=1) == [
        ("1", "grö 学", "OUT_OF_MEMORY", None, None),
        ("2011", None, "CANCELLED", "g1", 4),
    ]
    assert [reject["line"] for reject in rejects(workspace)] == ["6"]


def test_a_file_with_no_header_is_told_of_columns(workspace, export):
    path = export(row(1))
    assert "add --columns" in refusal(workspace, path)
    assert "3 fields" in refusal(workspace, path, columns=("JobID", "State", "Start"))


def test_the_default_output_has_no_times_and_is_told_what_to_export(workspace, tmp_path):
    path = reference_data("slurm/lab/sacct_default.txt")
    assert "sacct -a -D -P" in refusal(workspace, path)
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/sacct.txt").symlink_to(path)
    assert [outcome.status for outcome in ingest(workspace, [tmp_path / "folder"])] == ["skipped"]


def test_a_plain_table_with_slurm_like_names_stays_plain_and_needs_its_gpus(workspace, export):
    path = export("JobID|State|Start|End|GPUs", f"1|FAILED|{TIMES}|8", f"2|FAILED|{TIMES}|")
    assert take(workspace, path, max_reject_share=1).source.format == "jobs"
    assert [reject["reason"] for reject in rejects(workspace)] == ["gpus is empty or unknown"]


def test_lists_that_a_spreadsheet_quoted(workspace, tmp_path):
    path = tmp_path / "sacct.csv"
    path.write_text(
        "JobID;State;Start;End;NodeList;AllocTRES\n"
        '1;FAILED;1772323200;1772326800;"n[1,3]";"cpu=1,gres/gpu=8"\n'
    )
    take(workspace, path)
    assert raw_rows(workspace, "jobs", "nodes, gpus") == [{"nodes": "n[1,3]", "gpus": 8}]


CELLS = [line.split("|") for line in (HEADER, row(1, 'a "fit"'), row(2, "two\nlines"), row(3))]
WORDS = "Job ID|State|Start|End|Node List|Alloc TRES|Job Name"


def quoted(cells, delimiter, is_bare=lambda cell: False):
    return delimiter.join(c if is_bare(c) else '"' + c.replace('"', '""') + '"' for c in cells)


@pytest.mark.parametrize(
    "lines",
    [
        [quoted(cells, "|") for cells in CELLS],
        [quoted(cells, ",", str.isdigit) for cells in CELLS],
        [WORDS, *map("|".join, CELLS[1:]), WORDS],
        [HEADER.replace("|", " |"), *map("|".join, CELLS[1:])],
        [*map("|".join, CELLS), "||||||", "Total||||||", "```"],
    ],
    ids=["quoted", "quoted but for numbers", "worded", "padded header", "totals"],
)
def test_an_export_that_was_saved_again(workspace, export, lines):
    assert read(workspace, export(*lines), "source_line, job_id, gpus, job_name") == [
        (2, "1", 8, 'a "fit"'),
        (3, "2", 8, "two\nlines"),
        (5, "3", 8, "fit"),
    ]
    assert rejects(workspace) == []
