"""Slurm's job records from file to mart: one build, with a cluster for each case.

Expected values are those published with the reference data and the cases, or worked by hand.
"""

import os
import re
from collections import Counter

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import ROOT, built, reference_data, take, values, write

pytestmark = pytest.mark.slow

CASES = ROOT / "tests/cases/slurm"
GPU_SECONDS_OF_CASES = {
    "pipe_in_name.psv": 43_200,
    "never_started.psv": 0,
    "typed_gpus.psv": 61_200,
    "hostlists.psv": None,
    "requeue_duplicates.psv": 345_600,
    "het_and_array_ids.psv": 36_000,
    "step_died_job_completed.psv": 28_800,
    "json_state_shapes.json": 86_400,
}
LAB = (
    *("sacct.psv", "sacct_epoch.psv", "sacct_los_angeles.psv", "sacct.json", "jobcomp.txt"),
    *("sacct_fixed_rich.txt", "sacct_no_duplicates.psv"),
)
FIELDS = "JobID|State|Submit|Start|End|ElapsedRaw|NodeList|AllocTRES"
DAY = "2025-03-04T"
EARLY = f"""
    {FIELDS}
    1|RUNNING|{DAY}09:00:00|{DAY}10:00:00|Unknown|600|g1|gres/gpu=8
    2|RUNNING|{DAY}09:00:00|{DAY}10:00:00|Unknown|600|g2|gres/gpu=8
    3|PENDING|{DAY}09:00:00|Unknown|Unknown|0|None assigned|
    4_[0-9]|PENDING|{DAY}09:00:00|Unknown|Unknown|0|None assigned|
    5_[0-1]|PENDING|{DAY}09:00:00|Unknown|Unknown|0|None assigned|
"""
LATE = f"""
    {FIELDS}
    1|NODE_FAIL|{DAY}09:00:00|{DAY}10:00:00|{DAY}11:00:00|3600|g1|gres/gpu=8
    2|RUNNING|{DAY}09:00:00|{DAY}10:00:00|Unknown|7200|g2|gres/gpu=8
    3|FAILED|{DAY}09:00:00|{DAY}11:00:00|{DAY}11:30:00|1800|g3|gres/gpu=8
    4_0|COMPLETED|{DAY}09:00:00|{DAY}11:00:00|{DAY}11:30:00|1800|g4|gres/gpu=2
    4_[1-9]|PENDING|{DAY}09:00:00|Unknown|Unknown|0|None assigned|
    5_[0-1]|CANCELLED by 0|{DAY}09:00:00|None|{DAY}11:30:00|0|None assigned|
"""
INVENTED = {
    "stops": f"""
        JobID|State|ExitCode|Start|End|NodeList|AllocTRES|FailedNode
        1|NODE_FAIL|0:0|{DAY}10:00:00|{DAY}11:00:00|S[1-2].site|gres/gpu=16|S2.site
        2|COMPLETED|0:0|{DAY}10:00:00|{DAY}11:00:00|s3|gres/gpu=8|
        2.0|CANCELLED|0:9|{DAY}10:00:00|{DAY}11:00:00|s3|gres/gpu=8|
        3|COMPLETED|0:0|{DAY}10:00:00|{DAY}11:00:00|s4|gres/gpu=8|
        3.0|FAILED|1:0|{DAY}10:00:00|{DAY}10:01:00|s4|gres/gpu=8|
    """,
    "clocks": f"""
        {FIELDS}
        1|FAILED|{DAY}12:00:00|{DAY}10:00:00|{DAY}11:00:00|3600|g1|gres/gpu=8
        2|FAILED|{DAY}12:00:00|{DAY}22:00:00|{DAY}23:30:00|9000|g1|gres/gpu=8
        3|FAILED|{DAY}12:00:00|{DAY}13:00:00|{DAY}15:00:00|3600|g1|gres/gpu=8
        4|FAILED|{DAY}12:00:00|2098-01-01T00:00:00|2098-01-01T01:00:00|3600|g1|cpu=1
    """,
    "tracked_late": f"""
        {FIELDS}
        1|FAILED||2025-01-01T10:00:00|2025-01-01T11:00:00|3600|g1|cpu=8
        2|FAILED||{DAY}09:00:00|{DAY}10:00:00|3600|g1|cpu=8
        3|FAILED||{DAY}10:00:00|{DAY}11:00:00|3600|g1|gres/gpu=8
    """,
}


def sections(path):
    parts = re.split(r"^## ", path.read_text(), flags=re.M)[1:]
    return dict(part.split("\n", 1) for part in parts)


def renamed(path, cluster, folder):
    """Most real files name their own cluster, and several name the same."""
    content = path.read_bytes()
    if path.suffix == ".json":
        content = re.sub(rb'"cluster": "\w+"', f'"cluster": "{cluster}"'.encode(), content)
    elif path.parent.name == "lab":
        content = re.sub(rb"(?m)(?<=^ {7})lab|^lab|(?<=Cluster=)lab", cluster.encode(), content)
    copy = folder / f"{cluster}-{path.name}"
    copy.write_bytes(content)
    return copy


def cut_to(path, names, folder):
    rows = [line.split("|") for line in path.read_text().splitlines()]
    keep = [rows[0].index(name) for name in names.split(",")]
    lines = ("|".join(row[at] for at in keep) + "\n" for row in rows)
    return write(folder / f"cut-{len(keep)}-{path.name}", "".join(lines))


def take_invented(workspace, folder):
    for name in GPU_SECONDS_OF_CASES:
        take(workspace, CASES / name, cluster=name)
    for name, text in INVENTED.items():
        take(workspace, write(folder / name, text), cluster=name)
    faults = "".join(f"s{n},{DAY}10:5{n}:00,{DAY}12:00:00,gpu\n" for n in (1, 3, 4))
    faults = f"node,started_at,ended_at,failure_class\ns2,{DAY}10:59:00,,hbm\n{faults}"
    take(workspace, write(folder / "faults.csv", faults), cluster="stops")
    for cluster, texts in (("in_order", (EARLY, LATE)), ("reversed", (LATE, EARLY))):
        paths = [write(folder / f"{cluster}{n}", text) for n, text in enumerate(texts)]
        os.utime(paths[0], (1.75e9, 1.75e9))
        take(workspace, *paths, cluster=cluster)
    # The same jobs a year later, in one export that names their cluster and one that doesn't.
    take(workspace, write(folder / "named", LATE.replace("2025", "2026")), cluster="twins")
    take(workspace, write(folder / "bare", EARLY.replace("2025", "2026")))
    clipped = LATE.replace(f"{DAY}10:00:00|{DAY}11:00:00|3600", f"{DAY}10:20:00|{DAY}11:00:00|2400")
    take(workspace, write(folder / "whole", LATE), write(folder / "part", clipped), cluster="clip")
    take(workspace, write(folder / "utc", LATE), cluster="two_zones")
    take(workspace, write(folder / "east", LATE + "\n"), cluster="two_zones", timezone="Asia/Tokyo")


def take_real(workspace, folder):
    data = reference_data("slurm")
    for name, facts in sections(data / "EXPECTED.md").items():
        if name.startswith("sacct/"):
            columns = re.search(r"Columns: `(.*)`", facts)
            listed = tuple(columns[1].split(",")) if columns else ()
            take(workspace, data / name, cluster=name, columns=listed)
        elif name.startswith("sacct_json/"):
            take(workspace, renamed(data / name, (data / name).stem, folder))
    lab = data / "lab"
    for number, name in enumerate(LAB):
        zone = "America/Los_Angeles" if "angeles" in name else "UTC"
        take(workspace, lab / name, renamed(lab / name, f"l{number:02}", folder), timezone=zone)
    raw_ids = cut_to(lab / "sacct.psv", "JobIDRaw,State,Submit,Start,Elapsed,NodeList", folder)
    take(workspace, raw_ids, cluster="lab")


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slurm_jobs")
    workspace = Workspace(folder / "workspace")
    take_invented(workspace, folder)
    if (ROOT.parent / "shared/data/slurm").exists():
        take_real(workspace, folder)
    assert sum(source.rejected for source in workspace.sources()) == 0
    with built(workspace) as opened:
        yield opened


def attempts(warehouse, cluster, columns):
    query = f"select {columns} from fct_job_attempts where cluster = ? order by job_id, attempt"
    return values(warehouse, query, cluster)


def notes(warehouse, cluster):
    query = "select note, occurrences from mart_data_notes where cluster = ?"
    return {n: count for n, count in values(warehouse, query, cluster) if re.search("job|attem", n)}


def rows_of(warehouse, file_name):
    return warehouse.rows(
        "select *, (select list(node) from fct_attempt_nodes n where n.attempt_id = a.attempt_id) "
        "as nodes from fct_job_attempts a join dim_sources using (source_id) where suffix(path, ?)",
        [file_name],
    )


def gpu_seconds(rows):
    return round(sum(row["gpu_hours"] or 0 for row in rows) * 3600)


@pytest.mark.parametrize(
    "name",
    [
        *("sonar_gpu_2025.psv", "gcm_multiline_big_jobs.txt", "gcm_midnight_edge.psv"),
        *("gcm_invalid_utf8.psv", "aws_node_fail.psv"),
    ],
)
def test_real_text_gives_its_facts(warehouse, name):
    facts = sections(reference_data("slurm/EXPECTED.md"))[f"sacct/{name}"]
    rows = rows_of(warehouse, name)
    states = sorted(Counter(row["state"] for row in rows).items())
    ends = [row["ended_at"].isoformat() for row in rows if row["ended_at"]]
    found = [
        f"distinct allocations {len(rows)}; distinct JobID {len({r['job_id'] for r in rows})}; "
        f"array-task allocations {sum('_' in row['job_id'] for row in rows)}\n",
        f"states: {', '.join(f'{state} {count}' for state, count in states)}\n",
        f"End ranges from {min(ends)} to {max(ends)}",
    ]
    if "GPU-seconds" in facts:
        running = [row for row in rows if row["state"] == "RUNNING"]
        found += [
            f"GPU allocations {sum(row['gpus'] > 0 for row in rows)}; GPU-seconds "
            f"{gpu_seconds(rows)} (of which RUNNING {gpu_seconds(running)})",
            f"distinct nodes {len({node for row in rows for node in row['nodes'] or []})}; "
            f"largest allocation {max(row['node_count'] for row in rows)} nodes",
        ]
    else:
        assert {(r["gpus"], r["gpu_hours"]) for r in rows if r["started_at"]} == {(None, None)}
    assert [fact for fact in found if fact not in facts] == []
    assert set(notes(warehouse, rows[0]["cluster"])) <= {"no_gpu_jobs"}


@pytest.mark.parametrize(
    "name",
    [
        *("sarc_21.08_v37", "sarc_23.02_v39", "sarc_23.11_v40", "clockwork_nodefail_v37"),
        "slurmweb_25.11_v44",
    ],
)
def test_real_json_gives_its_facts(warehouse, name):
    facts = sections(reference_data("slurm/EXPECTED.md"))[f"sacct_json/{name}.json"]
    pattern = r"job (\d+): (\w+); nodes (\d+); GPUs in TRES (\d+); elapsed (\d+);.*seconds (\d+)"
    expected = [
        # No GPU in the accounting at all is an unknown number of them.
        (job, state, int(nodes), int(gpus) or None, int(elapsed), int(total) or None)
        for job, state, nodes, gpus, elapsed, total in re.findall(pattern, facts)
    ]
    columns = "job_id_raw, state, node_count, gpus, elapsed_s, round(gpu_hours * 3600)"
    assert f"jobs {len(expected)}\n" in facts
    assert attempts(warehouse, name, columns) == expected


def staged():
    text = sections(reference_data("slurm/lab/TRUTH.md"))["Attempts"]
    rows = [
        [cell.strip() for cell in line.split("|")[1:]] for line in text.splitlines()[2:] if line
    ]
    return [
        (
            job,
            int(attempt),
            state.split()[0],
            int(gpus),
            int(seconds),
            start if "gb" in nodes else None,
        )
        for job, attempt, state, gpus, seconds, nodes, start, *_ in rows
    ]


AS_STAGED = "job_id, attempt, state, gpus, elapsed_s, strftime(started_at, '%H:%M:%S')"


@pytest.mark.parametrize("cluster", ["l00", "l01", "l02", "l03", "l04", "lab"])
def test_each_lab_export_and_all_together_give_what_was_staged(warehouse, cluster):
    expected = staged()
    assert attempts(warehouse, cluster, AS_STAGED) == expected
    assert values(
        warehouse,
        "select round(sum(gpu_hours) * 3600), sum(interruptions) from mart_reliability_daily "
        "where cluster = ?",
        cluster,
    ) == [(1416, 3)]
    assert values(
        warehouse,
        "select list(node order by node) from fct_attempt_nodes "
        "where cluster = ? and job_id = '1006' group by attempt order by attempt",
        cluster,
    ) == [(["gb01", "gb02", "gb03"],), (["gb01", "gb03", "gb04"],)]
    assert notes(warehouse, cluster) == {}


def test_rows_with_no_cluster_join_their_twins(warehouse):
    assert attempts(warehouse, "default", "job_id") == []


def test_fixed_width_gives_the_attempts_but_not_their_gpus(warehouse):
    expected = [(*row[:3], None if row[5] else 0, *row[4:]) for row in staged()]
    assert attempts(warehouse, "l05", AS_STAGED) == expected
    assert notes(warehouse, "l05") == {"no_gpu_jobs": 18}


def test_an_export_without_duplicates_is_noticed(warehouse):
    latest = {row[0]: (row[0], 1, *row[2:]) for row in staged()}
    assert attempts(warehouse, "l06", AS_STAGED) == list(latest.values())
    # 1015 was the last job to be submitted before its requeue, so nothing gives it away.
    assert notes(warehouse, "l06") == {"missing_attempts": 2}


def test_a_runaway_is_counted_and_said_to_be(warehouse):
    reference_data("slurm")
    ((message, affects_figures),) = values(
        warehouse,
        "select message, affects_figures from mart_data_notes "
        "where cluster = 'sarc_23.02_v39' and note = 'runaway_jobs'",
    )
    assert affects_figures
    assert "46585 of its 46585 GPU-hours" in message


@pytest.mark.parametrize(("name", "expected"), GPU_SECONDS_OF_CASES.items())
def test_each_case_has_its_gpu_seconds(warehouse, name, expected):
    query = "select round(sum(gpu_hours) * 3600) from fct_job_attempts where cluster = ?"
    assert values(warehouse, query, name) == [(expected,)]


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        (
            "pipe_in_name.psv",
            "job_name, state",
            [("prep|train|eval", "COMPLETED"), ("plain", "FAILED")],
        ),
        (
            "never_started.psv",
            "state, cancelled_by, started_at, node_count",
            [
                ("CANCELLED", "5001", None, 0),
                ("CANCELLED", "0", None, 0),
                ("PENDING", None, None, 0),
            ],
        ),
        (
            "typed_gpus.psv",
            "gpus, gpu_type",
            [(4, "h100"), (2, "rtx_6000_ada"), (3, None), (8, "h100")],
        ),
        (
            "requeue_duplicates.psv",
            "attempt, state",
            [(1, "NODE_FAIL"), (2, "REQUEUED"), (3, "COMPLETED")],
        ),
        (
            "het_and_array_ids.psv",
            "job_id_raw, array_tasks",
            [("800", None), ("801", None), ("811", None), ("810", 8)],
        ),
        (
            "step_died_job_completed.psv",
            "state, outcome, step_signal",
            [("COMPLETED", "FAILED", 9)],
        ),
        (
            "json_state_shapes.json",
            "state, exit_code",
            [("FAILED", 3), ("FAILED", 3), ("NODE_FAIL", None)],
        ),
        ("tracked_late", "gpus", [(None,), (0,), (8,)]),
    ],
)
def test_each_case_has_its_attempts(warehouse, name, columns, expected):
    assert attempts(warehouse, name, columns) == expected


def test_host_lists_are_expanded(warehouse):
    assert values(
        warehouse,
        "select string_agg(node, ' ' order by node) from fct_attempt_nodes "
        "where cluster = 'hostlists.psv' group by job_id order by job_id",
    ) == [
        ("r07-08 r07-09 r07-10",),
        ("n10 n11 n9",),
        ("alpha gb002 gb007 gb008 omega",),
        ("solo",),
        ("r1n01-ib r1n02-ib r2n01-ib r2n02-ib",),
    ]


@pytest.mark.parametrize("cluster", ["in_order", "reversed", "twins"])
def test_the_furthest_state_wins_whichever_file_is_newer(warehouse, cluster):
    assert attempts(warehouse, cluster, "job_id, state, gpu_hours") == [
        ("1", "NODE_FAIL", 8),
        ("2", "RUNNING", 16),
        ("3", "FAILED", 4),
        ("4_0", "COMPLETED", 1),
        ("4_[1-9]", "PENDING", 0),
        ("5_[0-1]", "CANCELLED", 0),
    ]
    assert attempts(warehouse, cluster, "hour(counted_until)")[1] == (12,)


def test_the_failed_node_and_a_killed_step_explain_a_stop(warehouse):
    assert values(
        warehouse,
        "select job_id, node, failure_class from fct_interruptions "
        "where cluster = 'stops' order by 1",
    ) == [("1", "s2", "hbm"), ("2", "s3", "gpu")]


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        ("two_zones", {"jobs_repeated_at_offset": 4}),
        ("clip", {"clipped_jobs": 1}),
        ("clocks", {"impossible_job_clocks": 4}),
        ("tracked_late", {"unknown_job_gpus": 1}),
        ("hostlists.psv", {"no_gpu_jobs": 5}),
        ("requeue_duplicates.psv", {}),
        ("in_order", {}),
    ],
)
def test_findings(warehouse, cluster, expected):
    assert notes(warehouse, cluster) == expected
