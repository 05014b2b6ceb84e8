from datetime import date, datetime, timedelta, timezone

import duckdb
import pytest
from ClusterShell.NodeSet import RESOLVER_NOGROUP, NodeSet
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.ingest.cells import host_lists
from fleetgauge.ingest.cells.time_spellings import TimeDialect, to_iso
from tests.support import raw_rows, refusal, rejects, take, write

AFTERNOON = datetime(2026, 3, 4, 14, 30)


def log_of(tmp_path, *times):
    return write(tmp_path / "log.tsv", "occurred_at\tcause\n" + "".join(f"{t}\tx\n" for t in times))


def times_in(workspace):
    return [row["occurred_at"] for row in raw_rows(workspace, "interruptions")]


def test_spellings_of_one_instant(workspace, tmp_path):
    spellings = [
        "2026-03-04T14:30:00", "2026-03-04 14:30:00.000", "2026-03-04T14:30Z", "2026/3/4 14:30",
        "2026-03-04T16:30:00+02:00", "2026-03-04 20:00:00 +0530", "2026-03-04T06:30:00-08",
        "2026-03-04 02:30 PM", "2026-03-04 02:30:00 pm", "2026-03-04 06:30:00 PST",
        "2026-03-04 15:30:00 Europe/Berlin", "2026-03-04T14:30:00,000+00:00", "04.03.2026 14:30",
        "4 Mar 2026 14:30", "March 4th, 2026 at 2:30 p.m.", "Wed Mar  4 14:30:00 2026",
        "Wed, 04 Mar 2026 14:30:00 GMT", "04-Mar-26 14:30", "20260304T143000Z", "1772634600",
        "1772634600000", "1772634600000000000", "46085.6041666667",
    ]  # fmt: skip
    take(workspace, log_of(tmp_path, *spellings))
    assert dict(zip(spellings, times_in(workspace), strict=True)) == dict.fromkeys(
        spellings, AFTERNOON
    )


def test_what_is_not_certainly_a_time_is_rejected(workspace, tmp_path):
    doubtful = [
        "yesterday", "2026-02-30", "2026-03-04 25:00:00", "2026-03-04 14:30 PM", "infinity", "epoch",
        "2026-03-04 14:30:00 CST", "1970-01-01", "9999-12-31", "0", "3.5", "1.77E+09", "14:30",
        "Mar 4", "2026-03", "#VALUE!", "2026-03-04T14:30:00+99:99", "",
    ]  # fmt: skip
    take(workspace, log_of(tmp_path, *doubtful), max_reject_share=1)
    assert times_in(workspace) == []
    assert len(rejects(workspace)) == len(doubtful)


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(["%Y/%m/%d %H:%M:%S%z", "%d %B %Y, %I:%M:%S %p %z", "%a %b %d %H:%M:%S %z %Y"]),
)
def test_a_written_time_reads_back(time, quarter_hours, spelling):
    time = time.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarter_hours)))
    assert datetime.fromisoformat(to_iso(time.strftime(spelling), TimeDialect())) == time


@pytest.mark.parametrize(
    ("others", "options"),
    [(["13/03/2026"], {}), ([], {"date_order": "dmy"})],
)
def test_day_first_by_evidence_or_by_option(workspace, tmp_path, others, options):
    take(workspace, log_of(tmp_path, "04/03/2026 14:30", *others), **options)
    assert times_in(workspace)[0] == AFTERNOON


def test_month_first_by_evidence(workspace, tmp_path):
    take(workspace, log_of(tmp_path, "3/4/2026 2:30 PM", "3/13/2026"))
    assert times_in(workspace)[0] == AFTERNOON


@pytest.mark.parametrize(
    "dates", [["03/03/2026", "04/03/2026"], ["3/3/2026", "26/03/04"], ["3/13/2026", "13/3/2026"]]
)
def test_an_ambiguous_day_and_month_is_refused(workspace, tmp_path, dates):
    error = refusal(workspace, log_of(tmp_path, *dates))
    assert "log.tsv, line 3" in error
    assert "--date-order" in error


def test_relative_times(workspace, tmp_path):
    take(workspace, log_of(tmp_path, "14.5"), start_date=date(2026, 3, 4), time_unit="hours")
    assert times_in(workspace) == [AFTERNOON]


def test_zones_apply_only_to_times_with_no_offset(workspace, tmp_path):
    write(
        workspace.settings_file,
        '[ingest]\ntimezone = "Asia/Tokyo"\n[clusters.west]\ntimezone = "America/Los_Angeles"',
    )
    text = """
        cluster,occurred_at,cause
        west,2026-03-04 06:30:00,x
        east,2026-03-04 23:30:00,x
        west,2026-03-04 14:30:00Z,x
        west,1772634600,x
    """
    take(workspace, write(tmp_path / "log.csv", text))
    assert times_in(workspace) == [AFTERNOON] * 4


def test_the_hour_that_the_clocks_repeat_is_warned_of(workspace, tmp_path):
    times = ["2025-10-26 01:30:00", "2025-10-26 02:30:00", "2025-10-26 03:30:00"]
    (warning,) = take(workspace, log_of(tmp_path, *times), timezone="Europe/Berlin").warnings
    assert warning.startswith("in 1 row(s), first on line 3, a local time falls where the clocks")


def jobs_of(tmp_path, delimiter, *gpus):
    rows = [
        f'{n},2026-03-04,RUNNING,"{count}"'.replace(",", delimiter, 3)
        for n, count in enumerate(gpus)
    ]
    header = "job_id,started_at,state,gpus".replace(",", delimiter)
    return write(tmp_path / "jobs.csv", "\n".join([header, *rows]))


@pytest.mark.parametrize(
    ("delimiter", "written", "options"),
    [
        (",", ["8.0", "16384"], {}),
        (",", ["8.0", "16,384"], {}),
        (";", ["8,0", "16.384"], {}),
        (";", ["8", "16\u00a0384"], {}),
        (";", ["8", "16.384"], {"decimal_mark": "comma"}),
        ("\t", ["8,000", "1,6384E+4"], {}),
    ],
)
def test_decimal_marks_and_grouped_thousands(workspace, tmp_path, delimiter, written, options):
    take(workspace, jobs_of(tmp_path, delimiter, *written), **options)
    assert [row["gpus"] for row in raw_rows(workspace, "jobs")] == [8, 16384]


@pytest.mark.parametrize(("delimiter", "written"), [(";", "8.000"), (";", "8,000"), (",", "8,000")])
def test_an_ambiguous_decimal_mark_is_refused(workspace, tmp_path, delimiter, written):
    assert "--decimal-mark" in refusal(workspace, jobs_of(tmp_path, delimiter, "4", written))


@st.composite
def host_list(draw):
    def span():
        low = draw(st.integers(0, 120))
        width = draw(st.integers(1, 4))
        return f"{low:0{width}}-{low + draw(st.integers(0, 12)):0{width}}"

    def host():
        brackets = [
            [span() for _ in range(draw(st.integers(1, 2)))] for _ in range(draw(st.integers(0, 2)))
        ]
        return (
            "".join(f"{letter}[{','.join(b)}]" for letter, b in zip("rn", brackets, strict=False))
            + "x"
        )

    return ",".join(host() for _ in range(draw(st.integers(1, 3))))


@given(host_list())
def test_host_lists_expand_as_clustershell_expands_them(hosts):
    query = host_lists.expansion("(select $hosts as hosts, 1 as source_line)")
    nodes = [row[1] for row in duckdb.execute(query, {"hosts": hosts}).fetchall()]
    assert set(nodes) == set(NodeSet(hosts, resolver=RESOLVER_NOGROUP))
    counted = duckdb.execute(f"select {host_lists.host_count('$hosts')}", {"hosts": hosts})
    assert counted.fetchall() == [(len(nodes),)]
