"""The fleet of exports/: 3 interruptions in 3,000 GPU-hours, and 44 of 1,344 node-hours down."""

import json
import shutil
import subprocess
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.app.topics.reliability.openmetrics import Gauges
from fleetgauge.warehouse import Workspace
from tests.support import cli, write

WHOLE = ("--to", "2026-03-16")
QUIET_DAYS = ("--from", "2026-03-14", "--to", "2026-03-16")


def samples(text):
    lines = (line.rpartition(" ") for line in text.split("\n") if line and line[0] != "#")
    return {series.removeprefix("fleetgauge_"): float(value) for series, _, value in lines}


def promtool_complaints(text):
    if not shutil.which("promtool"):
        pytest.skip("needs promtool on the PATH")
    run = subprocess.run(["promtool", "check", "metrics"], input=text.encode(), capture_output=True)
    return run.returncode, run.stdout + run.stderr


def test_openmetrics_has_the_figures(small):
    text = cli("status", "--format", "openmetrics", "--by", "rack", workspace=small).stdout
    found = samples(text)
    assert found['mtbi_gpuhours{basis="allocated"}'] == pytest.approx(1000)
    assert found['per_8k_per_day{basis="allocated"}'] == pytest.approx(196.608)
    assert found['availability_ratio{basis="allocated"}'] == pytest.approx(1300 / 1344)
    assert found['class_interruptions{basis="allocated",class="hbm"}'] == 2
    assert found['group_interruptions{basis="allocated",by="rack",group="r2"}'] == 1
    assert (
        found['records_end_timestamp_seconds{cluster="east"}']
        == (date(2026, 3, 16) - date(1970, 1, 1)).days * 86400
    )
    assert (found["build_current"], found["simulated"]) == (1, 0)
    assert len(found) == text.count("\nfleetgauge_")
    assert text.endswith("\n# EOF\n")
    assert promtool_complaints(text) == (0, b"")


def test_what_is_unknown_has_no_sample(small, empty):
    found = samples(cli("status", "--format", "openmetrics", *QUIET_DAYS, workspace=small).stdout)
    assert found['interruptions{basis="allocated"}'] == 0
    assert [name.partition("{")[0] for name in found if name.startswith("mtbi")] == [
        "mtbi_low_gpuhours"
    ]
    nothing = samples(cli("status", "--format", "openmetrics", workspace=empty).stdout)
    assert nothing == {'data_notes{note="nothing_observed"}': 1, "build_current": 1, "simulated": 0}


@given(st.text('a"\\\n{},# é', max_size=8))
def test_any_label_stays_one_sample(name):
    gauges = Gauges({"cluster": name})
    gauges.add("faults", "Faults.", 2)
    ((series, value),) = samples(gauges.text()).items()
    quoted = series.removeprefix("faults{cluster=").removesuffix("}")
    assert (json.loads(quoted), value) == (name, 2)


@pytest.mark.parametrize(
    ("options", "exit_code", "said"),
    [
        (["999", *WHOLE], 0, ""),
        (["mtbi=1000", "--fail-under", "availability=96.7%", *WHOLE], 0, ""),
        (["1001", *WHOLE], 3, "is 1,000 GPU-hours, under 1,001 GPU-hours"),
        (["999", "--fail-under", "availability=0.97", *WHOLE], 3, "96.726%, under 97%"),
        (["goodput=1", *WHOLE], 3, "Goodput is"),
        (["733", "--last-days", 7, *WHOLE], 3, "is 732 GPU-hours"),
        # 1,152 GPU-hours with no interruption show an MTBI of at least 1,152 / 3.689 = 312, and
        # two weeks' records leave room for bursts that divide that by 3 or 4.
        (["60", *QUIET_DAYS], 0, ""),
        (["150", *QUIET_DAYS], 4, "Can't tell"),
        (["2", "--to", "2026-01-01"], 4, "Can't tell"),
        (["999", "--to", "2026-03-17"], 0, ""),
        (["999", "--to", "2026-03-18"], 4, "no record from 2026-03-16 on, which leaves out 2 days"),
        (["999", "--to", "2026-03-18", "--max-age-days", 2], 0, ""),
        (["999"], 4, "Stale"),
        *(
            ([floor], 2, "is no floor")
            for floor in ("0.95", "200%", "nan", "goodput=85", "uptime=0.9")
        ),
    ],
)
def test_fail_under(small, options, exit_code, said):
    run = cli("status", "--fail-under", *options, workspace=small)
    assert run.exit_code == exit_code, run.stderr
    assert said in run.stderr


def test_a_build_that_lags_does_not_pass(small, tmp_path):
    copy = Workspace(shutil.copytree(small.root, tmp_path / "copy"))
    write(copy.root / "models" / "site_new.sql", "select 1 as one")
    run = cli("status", "--fail-under", 999, *WHOLE, "--json", workspace=copy)
    assert (run.exit_code, run.json["gate"]["verdict"]) == (4, "unknown")
    assert "lags" in run.json["gate"]["stale"][0]


@pytest.mark.parametrize("floor", ["2", "availability=0.1", "goodput=0.1"])
def test_no_data_does_not_pass(empty, floor):
    assert cli("status", "--fail-under", floor, workspace=empty).exit_code == 4


def test_csv_keeps_a_formula_as_text(small):
    query = """select job_name as "=h", -1 as n from fct_job_attempts where job_id = '103'"""
    assert cli("sql", query, "--format", "csv", workspace=small).stdout.split() == [
        "'=h,n",
        "'=1+1,-1",
    ]
