"""A small site, reviewed for 2026-W09, then moved, sent late data and corrected.

`east` has job records: 1,000 GPUs held throughout, and jobs of 8 GPU-hours that each end in a
fault. `west` has an inventory of 32 GPUs, and faults of 6 hours.
"""

import csv
import shutil
from datetime import datetime, timedelta

import pytest

from fleetgauge.warehouse import Workspace
from tests.site_settings import SITE_SETTINGS
from tests.support import built, cli, take, write

JOB_NAME = '=HYPERLINK("http://x.test","<b>go</b>") | *a* `b`'
REASON = "<script>alert(1)</script> [x](http://x.test) ![i](y) &amp; _u_ </td></svg>"
CHANGE = "+cmd|' /C calc'!A0 <img src=x onerror=alert(1)>"
SETTINGS = f"""{SITE_SETTINGS}
[review]
spare_nodes = {{ west = 1 }}
"""
# W09 is 23 February to 1 March, and W10 the week after. The last two are one rack's fault.
STOPS = [
    ("2026-02-24 10:00", "e1", "gpu"),
    ("2026-02-26 10:00", "e2", "network"),
    ("2026-03-02 10:00", "e1", "gpu"),
    ("2026-03-03 10:00", "e2", "gpu"),
    ("2026-03-04 10:00", "e1", "hbm"),
    ("2026-03-06 10:00", "e3", None),
    ("2026-03-06 10:00", "e4", None),
]


def table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return path


def jobs(path, stops, first_id):
    rows = [
        ("east", first_id + n, datetime.fromisoformat(end) - timedelta(hours=1), end + ":00", "NODE_FAIL", 8, node, JOB_NAME if kind == "hbm" else f"job{first_id + n}")
        for n, (end, node, kind) in enumerate(stops)
    ]  # fmt: skip
    rows.append(("east", 1, "2026-02-23 00:00:00", "2026-03-11 00:00:00", "COMPLETED", 1000, "big[1-2]", "long"))  # fmt: skip
    return table(path, "cluster job_id started_at ended_at state gpus nodes name", rows)


@pytest.fixture(scope="session")
def first(tmp_path_factory):
    """As it was when W09 was published. It is shared, so copy it before writing."""
    folder = tmp_path_factory.mktemp("review")
    workspace = Workspace(folder / "workspace")
    workspace.create()
    workspace.settings_file.write_text(SETTINGS)
    nodes = [("east", f"e{n}", 8, "r1" if n > 2 else "r0") for n in (1, 2, 3, 4)]
    nodes += [("east", f"big{n}", 500, "r2") for n in (1, 2)]
    nodes += [("west", f"w{n}", 8, f"s{n}") for n in (1, 2, 3, 4)]
    faults = [("east", node, f"{at}:00", f"{at[:11]}11:00:00", kind, REASON if kind == "hbm" else "fault") for at, node, kind in STOPS if kind]  # fmt: skip
    faults += [
        ("east", "r1", "2026-03-06 10:00:00", "2026-03-06 11:00:00", "power", "PDU"),
        ("west", "w1", "2026-02-23 06:00:00", "2026-02-23 12:00:00", "host", "panic"),
        ("west", "w2", "2026-03-05 06:00:00", "2026-03-05 12:00:00", "cooling", "leak"),
        ("west", "w3", "2026-03-05 09:00:00", "2026-03-05 15:00:00", "gpu", "off the bus"),
        ("west", "w4", "2026-03-10 06:00:00", "2026-03-10 12:00:00", "host", "panic"),
    ]
    take(
        workspace,
        table(folder / "inventory.csv", "cluster node gpus rack", nodes),
        table(folder / "faults.csv", "cluster node started_at ended_at failure_class description", faults),
        table(folder / "changes.csv", "cluster name started_at nodes", [("east", CHANGE, "2026-03-03 00:00:00", "e1")]),
        jobs(folder / "jobs.csv", STOPS, 100),
    )  # fmt: skip
    lines = (
        f"2026-{day}T12:00:00+0000 e1 kernel: usb 1-1: new device\n" for day in ("02-23", "03-01")
    )
    take(workspace, write(folder / "e1.log", "".join(lines)), format="kernel-log", cluster="east")
    built(workspace).close()
    assert (
        cli(
            "review", "--week", "2026-W09", "--output", folder / "w09.md", workspace=workspace
        ).exit_code
        == 0
    )
    return workspace


@pytest.fixture(scope="session")
def refreshed(first, tmp_path_factory):
    """The workspace after `refresh --review`, with one source late and one gone, and that run."""
    folder = tmp_path_factory.mktemp("later")
    workspace = Workspace(shutil.copytree(first.root, folder / "moved"))
    query = "select interruption_id from fct_interruptions where failure_class = 'network'"
    (row,) = cli("sql", query, "--format", "json", workspace=workspace).json
    correction = [
        "--class",
        "storage",
        "--author",
        "ops",
        "--reason",
        "the filesystem",
        "--no-build",
    ]
    run = cli("override", row["interruption_id"], *correction, workspace=workspace)
    assert run.exit_code == 0, run.stderr
    jobs(folder / "late.csv", [("2026-02-28 10:00", "e3", None)], 200)
    with workspace.settings_file.open("a") as settings:
        for name in ("late", "gone"):
            settings.write(f'[[sources]]\nname = "{name}"\npath = "{folder}/{name}*.csv"\n')
    return workspace, cli("refresh", "--review", workspace=workspace)


@pytest.fixture
def later(refreshed, tmp_path):
    """The test's own copy: one more stop in W09, another's class corrected, and W10 not issued."""
    without = shutil.ignore_patterns("*2026-W10*")
    return Workspace(shutil.copytree(refreshed[0].root, tmp_path / "later", ignore=without))
