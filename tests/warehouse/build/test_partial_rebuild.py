"""A build that starts from the last draft gives the rows that building every model whole would."""

import random
import re
from datetime import date, datetime, timedelta

import duckdb
import pytest

from benchmarks.differences import differences
from fleetgauge.data_samples.simulator import simulate
from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse import BuildError
from fleetgauge.warehouse.build.building import build, prepare_draft
from fleetgauge.warehouse.build.compiled_build import CompiledBuild, Node, Thresholds
from fleetgauge.warehouse.build.compiled_cache import compiled_build_for
from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.drafts import open_draft
from fleetgauge.warehouse.build.partial import last_draft, rebuild
from fleetgauge.warehouse.build.partial.changes import Change
from fleetgauge.warehouse.build.partial.input_changes import InputChanges
from fleetgauge.warehouse.build.partial.partitioning import Spanning, Through, partitioned_nodes
from fleetgauge.warehouse.build.partial.rebuild import PartialRebuild
from fleetgauge.warehouse.build.replay import replay
from fleetgauge.warehouse.build.rollups import rollup_names
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.workspace.settings import Settings
from tests.support import SEEDS, take, write
from tests.support.telemetry import MARCH, samples_file

SIMULATED = (
    "jobs.csv",
    "training_events.csv",
    "firmware.csv",
    "sacct.psv",
    "events.psv",
    "kernel.log",
)


@pytest.fixture(autouse=True)
def _as_if_large(monkeypatch):
    monkeypatch.setattr(last_draft, "SAVED_FROM_BYTES", 0)
    monkeypatch.setattr(rebuild, "SLICE_ROWS", 60)


@pytest.fixture(scope="module")
def compiled():
    return compiled_build_for(dbt_variables(Settings()), raw_schemas())


@pytest.fixture
def rebuilt(monkeypatch):
    """The models and tests that ran for some keys only."""
    names, run_for = set(), PartialRebuild._run_for
    monkeypatch.setattr(
        PartialRebuild,
        "_run_for",
        lambda it, node, keys: names.add(node.name) or run_for(it, node, keys),
    )
    return names


def cut(path, folder):
    """Most of a file, a stretch from its middle that comes late, and its end."""
    lines = path.read_text().splitlines(keepends=True)
    header, rows = ([], lines) if path.suffix == ".log" else (lines[:1], lines[1:])
    a, b, c = (len(rows) * percent // 100 for percent in (40, 50, 85))
    for name, part in {"first": rows[:a] + rows[b:c], "late": rows[a:b], "new": rows[c:]}.items():
        if part:
            file = folder / name / f"{path.parent.name}-{path.name}"
            write(file, "".join(header + part))


def exports(folder, chance):
    """Jobs that run for days, are requeued, share names and are tasks of arrays, as exported at
    four times. Some exports lack the cluster, and some know a task only by its own number."""
    attempts = []
    for number in range(100, 160):
        start = MARCH + timedelta(hours=chance.randrange(24 * 9))
        shown = f"99_{number}" if chance.random() < 0.2 else number
        name, nodes = (
            chance.choice(["a", "b", f"own{number}"]),
            chance.choice(["n1", "n[2-3]", "n4"]),
        )
        for state in ["NODE_FAIL"] * chance.choice([0, 0, 1]) + [
            chance.choice(["COMPLETED", "FAILED"])
        ]:
            end = start + timedelta(minutes=chance.choice([5, 90, 600, 4000]))
            attempts.append((shown, number, name, nodes, state, start, end))
            start = end + timedelta(minutes=10)
    for name, since, until in (("first", 0, 3), ("late", 3, 4), ("first", 4, 7), ("new", 7, 10)):
        since, until = (MARCH + timedelta(days=day) for day in (since, until))
        cluster = "" if name == "late" else "lab"
        rows = [
            f"{cluster}|{number if since == MARCH else shown}|{number}|ann|{job_name}|{nodes}|gres/gpu=8|"
            f"{start:%FT%T}|" + (f"{end:%FT%T}|{state}" if end < until else "Unknown|RUNNING")
            for shown, number, job_name, nodes, state, start, end in attempts
            if start < until and end >= since
        ]
        header = "Cluster|JobID|JobIDRaw|User|JobName|NodeList|AllocTRES|Start|End|State"
        write(folder / name / f"lab-{since:%d}-sacct.psv", "\n".join([header, *rows, ""]))


def unlike_a_whole_build(workspace, compiled):
    with workspace.lock():
        prepare_draft(workspace, raw_schemas())
        replay(workspace, raw_schemas(), compiled)
    with workspace.lock():
        whole = prepare_draft(workspace, raw_schemas())
        with open_draft(workspace) as db:
            compiled.run(db)
        resumed = last_draft.last_draft_file(workspace)
        found = differences(resumed, whole) | differences(resumed, whole, "drafting")
    return {name: sentence for name, sentence in found.items() if name not in rollup_names()}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_after_any_changes_the_rows_are_those_of_a_whole_build(
    workspace, tmp_path, compiled, rebuilt, seed
):
    chance, folder = random.Random(seed), tmp_path / "files"
    simulated = simulate(tmp_path / "simulated", gpus=512, days=10, seed=5 + seed).inputs
    for path in simulated:
        if path.name in SIMULATED:
            cut(path, folder)
    exports(folder, chance)
    for name, days in {"first": [0, 1, 2, 3, 5, 6, 7], "late": [4], "new": [8]}.items():
        for day in days:
            samples_file(folder / name / f"samples-{day}.csv", [day], f"{seed} {day}")
    lab = "cluster,node,gpus,platform,rack,domain\n" + "".join(
        f"lab,n{number},8,gb200-nvl72,r{number // 3},d{number // 3}\n" for number in range(1, 5)
    )
    outage = "node,started_at,ended_at,description\nn2,2026-03-03 12:00,,Xid 79\n"
    take(workspace, write(folder / "lab.csv", lab), write(folder / "faults.csv", outage))
    take(workspace, folder / "first", next(p for p in simulated if p.name == "inventory.csv"))
    write(workspace.settings_file, "[storage]\nkeep_telemetry_days = 6")
    build(workspace, raw_schemas())
    assert workspace.dropped().before == date(2026, 3, 3)
    late = sorted((folder / "late").iterdir())
    late_jobs = [path for path in late if path.name.endswith(("sacct.psv", "jobs.csv"))]
    listed_jobs = max((folder / "first").glob("*jobs.csv"), key=lambda path: path.stat().st_size)
    changes = {
        "new days": lambda: take(workspace, folder / "new"),
        "late jobs, and a job removed": lambda: take(workspace, *late_jobs, without_a_row(listed_jobs)),
        "late logs and samples": lambda: take(workspace, *(p for p in late if p not in late_jobs)),
        "a forgotten export and a moved node": lambda: (
            raw_store.forget(workspace, "lab-01-sacct.psv"),
            take(workspace, write(folder / "moved.csv", lab.replace("n1,8,gb200-nvl72,r0,d0", "n1,8,h100,r1,d1"))),
        ),
    }  # fmt: skip
    for name in chance.sample(sorted(changes), len(changes)):
        changes[name]()
        assert unlike_a_whole_build(workspace, compiled) == {}, name
    assert {
        name for name, node in partitioned_nodes(compiled).items() if not node.is_test
    } <= rebuilt


def without_a_row(path):
    lines = path.read_text().splitlines()
    del lines[len(lines) // 2]
    return write(path, "\n".join(lines))


def test_a_model_maps_only_its_own_inputs_and_goes_through_one_step(compiled):
    assert {node.is_test for node in partitioned_nodes(compiled).values()} == {True, False}
    views = {n.name for n in compiled.nodes if re.match(r"create\s+view", n.statements[0])}
    assert views
    for node in partitioned_nodes(compiled).values():
        assert node.is_test or views.isdisjoint(node.inputs), node.name
        assert node.mappings.keys() <= node.inputs.keys(), node.name
        for link in node.mappings.values():
            if isinstance(link, Through):
                node.direct_mapping(link.through)


@pytest.mark.parametrize("seed", range(20))
def test_a_change_of_spans_affects_the_days_whose_cover_differs(seed):
    chance = random.Random(seed)

    def span():
        start = chance.randrange(0, 200, 12)
        return chance.choice("ab"), start, start + chance.randrange(12, 100, 12)

    def cover(spans, hour):
        return sorted(node for node, start, end in spans if start <= hour < end)

    before = [span() for _ in range(4)]
    after = [
        (node, start, end + chance.choice([0, 0, 12, 36]))
        for node, start, end in before[seed % 2 :]
    ]
    with duckdb.connect() as db:
        for name, spans in {"old": before, "new": after}.items():
            db.execute(f"create table {name} (node varchar, since timestamp, till timestamp)")
            rows = [
                (node, *(MARCH + timedelta(hours=hour) for hour in hours)) for node, *hours in spans
            ]
            db.executemany(f"insert into {name} values (?, ?, ?)", rows)
        found = db.execute(
            Change("old", "new").keys(Spanning(start="since", end="till"))
        ).fetchall()
    differing = {hour // 24 for hour in range(400) if cover(before, hour) != cover(after, hour)}
    assert {(datetime.combine(day, MARCH.time()) - MARCH).days for (day,) in found} == differing


def tiny_build(rows, key="1", **thresholds):
    """A table, a partitioned copy of it, and a test that the copy's ids are unique."""
    source, copy = '"draft"."main"."given"', '"draft"."main"."copied"'
    meta, test = {"partitioned_by": "id"}, Thresholds(**thresholds)
    repeats = f"select id from {copy} group by id having count(*) > 1"
    verdict = f"select count(*), count(*) {test.warn_if}, count(*) {test.error_if} from ({repeats})"
    nodes = [
        Node(name="given", statements=[f"create table {source} as select unnest({rows}::int[]) as id"]),
        Node(name="copied", statements=[f"create table {copy} as from {source}"], meta=meta),
        Node(name="grain", statements=[verdict], meta=meta, test=test),
    ]  # fmt: skip
    return CompiledBuild(key=key, nodes=nodes, node_count=3)


def copied(workspace, compiled):
    workspace.create()
    with workspace.lock():
        prepare_draft(workspace, raw_schemas())
        replay(workspace, raw_schemas(), compiled)
        with open_draft(workspace) as db:
            return [id for (id,) in db.execute("from copied order by id").fetchall()]


def test_null_is_a_key_and_a_failed_test_leaves_no_draft_to_start_from(workspace, rebuilt):
    assert copied(workspace, tiny_build("[1, 2]")) == [1, 2]
    assert copied(workspace, tiny_build("[1, 3, null]")) == [1, 3, None]
    assert copied(workspace, tiny_build("[1, 3]")) == [1, 3]
    assert rebuilt == {"copied", "grain"}
    with pytest.raises(BuildError, match="grain: Got 1 result"):
        copied(workspace, tiny_build("[1, 3, 3]"))
    assert not last_draft.last_draft_file(workspace).exists()


def warnings_of(workspace, compiled):
    workspace.create()
    with workspace.lock():
        prepare_draft(workspace, raw_schemas())
        return replay(workspace, raw_schemas(), compiled).warnings


def test_a_test_that_only_warns_still_sees_the_rows_that_did_not_change(workspace, rebuilt):
    for rows, found in (("[1, 1]", "1 result"), ("[1, 1, 2, 2]", "2 results")):
        assert warnings_of(workspace, tiny_build(rows, severity="warn")) == (
            f"grain: Got {found}, configured to warn if != 0",
        )
    assert warnings_of(workspace, tiny_build("[1, 2]", severity="warn")) == ()
    assert rebuilt == {"copied"}


def test_a_test_with_a_threshold_counts_the_failures_of_all_keys(workspace):
    assert len(warnings_of(workspace, tiny_build("[1, 1]", error_if="> 1"))) == 1
    with pytest.raises(BuildError, match="grain: Got 2 results, configured to fail if > 1"):
        warnings_of(workspace, tiny_build("[1, 1, 2, 2]", error_if="> 1"))


@pytest.mark.parametrize("spoilt_by", ["other SQL", "damage"])
def test_a_draft_that_does_not_fit_is_not_used(workspace, monkeypatch, spoilt_by):
    copied(workspace, tiny_build("[1]"))
    monkeypatch.setattr(InputChanges, "clear_draft", lambda *_: pytest.fail("it was used"))
    if spoilt_by == "damage":
        last_draft.last_draft_file(workspace).write_text("damaged")
    assert copied(workspace, tiny_build("[2]", key="1" if spoilt_by == "damage" else "2")) == [2]
