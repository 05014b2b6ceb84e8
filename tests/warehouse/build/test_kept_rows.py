"""A build that starts from the last draft gives the rows that building every model whole would."""

import random
from datetime import date, datetime, timedelta

import duckdb
import pytest

from benchmarks.differences import differences
from fleetgauge.data_samples.simulator import simulate
from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse import BuildError
from fleetgauge.warehouse.build.building import build, prepare_draft
from fleetgauge.warehouse.build.compiled_build import Plan, Step
from fleetgauge.warehouse.build.compiled_cache import plan_for
from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.drafts import open_draft
from fleetgauge.warehouse.build.partial import last_draft, redoing, running
from fleetgauge.warehouse.build.partial.changes import Change
from fleetgauge.warehouse.build.partial.inputs import Inputs
from fleetgauge.warehouse.build.partial.redoing import Redoing
from fleetgauge.warehouse.build.partial.rules import Spanning, Through, kept_nodes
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
    monkeypatch.setattr(last_draft, "KEPT_FROM_BYTES", 0)
    monkeypatch.setattr(redoing, "SLICE_ROWS", 60)


@pytest.fixture(scope="module")
def plan():
    return plan_for(dbt_variables(Settings()), raw_schemas())


@pytest.fixture
def redone(monkeypatch):
    """The models and tests that ran for some keys only."""
    names, run_for = set(), Redoing._run_for
    monkeypatch.setattr(
        Redoing, "_run_for", lambda it, node, keys: names.add(node.name) or run_for(it, node, keys)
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


def unlike_a_whole_build(workspace, plan):
    with workspace.lock():
        prepare_draft(workspace, raw_schemas())
        running.run_keeping_rows(workspace, raw_schemas(), plan, lambda *_: None)
    with workspace.lock():
        whole = prepare_draft(workspace, raw_schemas())
        with open_draft(workspace) as db:
            plan.run(db)
        kept = last_draft.last_draft_file(workspace)
        found = differences(kept, whole) | differences(kept, whole, "drafting")
    return {name: sentence for name, sentence in found.items() if name not in rollup_names()}


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_changes_the_rows_are_those_of_a_whole_build(
    workspace, tmp_path, plan, redone, seed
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
        assert unlike_a_whole_build(workspace, plan) == {}, name
    assert {name for name, node in kept_nodes(plan).items() if not node.is_test} <= redone


def without_a_row(path):
    lines = path.read_text().splitlines()
    del lines[len(lines) // 2]
    return write(path, "\n".join(lines))


def test_a_rule_names_only_inputs_of_its_model_and_goes_through_one_step(plan):
    for node in kept_nodes(plan).values():
        assert node.rule.inputs.keys() <= node.inputs.keys(), node.name
        for link in node.rule.inputs.values():
            if isinstance(link, Through):
                node.rule.bearing_of(link.through)


@pytest.mark.parametrize("seed", range(20))
def test_a_change_of_spans_bears_on_the_days_whose_cover_differs(seed):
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


def tiny_plan(rows, key="1"):
    """A table, its kept copy, and a test of that."""
    source, copy = '"draft"."main"."given"', '"draft"."main"."copied"'
    rule = '/* kept_by {{"key": "id", "inputs": {{"{}": "id"}}}} */'
    repeats = f"from {copy} group by id having count(*) > 1"
    steps = [
        ("given", "statement", f"create table {source} as select unnest({rows}::int[]) as id"),
        ("copied", "statement", f"create table {copy} as {rule.format('given')} from {source}"),
        ("grain", "test", f"{rule.format('copied')} select count(*), 0, count(*) > 0 from (select id {repeats})"),
    ]  # fmt: skip
    return Plan(key=key, nodes=3, steps=[Step(name=n, kind=k, sql=sql) for n, k, sql in steps])


def copied(workspace, plan):
    workspace.create()
    with workspace.lock():
        prepare_draft(workspace, raw_schemas())
        running.run_keeping_rows(workspace, raw_schemas(), plan, lambda *_: None)
        with open_draft(workspace) as db:
            return [id for (id,) in db.execute("from copied order by id").fetchall()]


def test_null_is_a_key_and_a_failed_test_leaves_no_draft_to_start_from(workspace, redone):
    assert copied(workspace, tiny_plan("[1, 2]")) == [1, 2]
    assert copied(workspace, tiny_plan("[1, 3, null]")) == [1, 3, None]
    assert copied(workspace, tiny_plan("[1, 3]")) == [1, 3]
    assert redone == {"copied", "grain"}
    with pytest.raises(BuildError, match="grain: Got 1 result"):
        copied(workspace, tiny_plan("[1, 3, 3]"))
    assert not last_draft.last_draft_file(workspace).exists()


@pytest.mark.parametrize("spoilt_by", ["another plan", "damage"])
def test_a_draft_that_does_not_fit_is_not_used(workspace, monkeypatch, spoilt_by):
    copied(workspace, tiny_plan("[1]"))
    monkeypatch.setattr(Inputs, "clear_draft", lambda *_: pytest.fail("it was used"))
    if spoilt_by == "damage":
        last_draft.last_draft_file(workspace).write_text("damaged")
    assert copied(workspace, tiny_plan("[2]", key="1" if spoilt_by == "damage" else "2")) == [2]
