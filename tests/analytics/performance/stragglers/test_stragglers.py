import shlex
import subprocess

import pytest

from fleetgauge.analytics import Scope
from fleetgauge.analytics.actions import actions
from fleetgauge.analytics.performance.separating_tests import separating_tests
from fleetgauge.analytics.performance.stragglers import stragglers
from fleetgauge.warehouse import Workspace
from tests.analytics.performance.stragglers.cases import CASES, HOSTILE, SEEDS, at, files, names
from tests.support import built, cli, take, values, write

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stragglers")
    workspace = Workspace(folder / "workspace")
    take(workspace, *(write(folder / name, "\n".join(rows)) for name, rows in files().items()))
    built(workspace).close()
    return workspace


@pytest.fixture(scope="module")
def warehouse(fleet):
    with built(fleet) as opened:
        yield opened


def found_in(warehouse, cluster):
    return stragglers(warehouse, Scope(cluster=cluster))


def hours_with(cluster, node):
    return [hour for hour, job in enumerate(CASES[cluster]) if node in job.nodes]


@pytest.mark.parametrize(
    ("cluster", "nodes"),
    [
        ("one", ["n05"]),
        ("three", ["n03", "n11", "n30"]),
        ("midway", ["n07"]),
        ("polluted", ["n02"]),
        ("giant", ["n40"]),
        ("twins_tested", ["n05"]),
        ("twins_hot", ["n05"]),
        ("mixed_slow", ["n09"]),
        *((f"noisy{seed}", [f"n{seed:02}"]) for seed in SEEDS),
    ],
)
def test_the_planted_nodes_are_named_and_no_others(warehouse, cluster, nodes):
    assert sorted(each.nodes for each in found_in(warehouse, cluster)) == [(n,) for n in nodes]


@pytest.mark.parametrize(
    "cluster", ["storage", "code", "giant_code", *(f"clean{seed}" for seed in SEEDS)]
)
def test_jobs_that_are_slow_for_other_reasons_blame_no_node(warehouse, cluster):
    found = values(
        warehouse,
        "select distinct component, layer from fct_faults where cluster = ?",
        cluster,
    )
    assert found_in(warehouse, cluster) == ()
    # Most of the giant's attempts came after the change, which so became its baseline.
    assert found == ([] if cluster == "giant_code" else [("job", "job")])


def test_an_older_platform_is_not_slow(warehouse):
    assert found_in(warehouse, "mixed") == ()
    assert values(
        warehouse,
        "select platform, baseline_s, bool_or(is_slow), sum(slowdown_gpu_hours) "
        "from mart_job_pace where cluster = 'mixed' group by all order by all",
    ) == [("new", 10, False, 0), ("old", 15, False, 0)]


def test_a_test_that_another_node_spoilt_convicts_no_suspect(warehouse):
    assert [each.nodes for each in found_in(warehouse, "twins_misled")] == [("n04", "n05")]


def test_suspects_are_reserved_only_where_the_slowdown_costs_more_than_they_yield(warehouse):
    # The two have 16 GPUs. In one case 32 GPUs lose 500 s in an eighth of the hours, and in the
    # other 192 lose 1,100 s in three quarters of them.
    cheap, costly = actions(warehouse, "twins"), actions(warehouse, "twins_costly")
    assert [(a.node, a.action, a.command) for a in cheap] == [("n04 and 1 more", "inspect", None)]
    assert [(a.node, a.action) for a in costly] == [("n04", "reserve"), ("n05", "reserve")]


def test_its_cost_is_the_ledgers_slowdown(warehouse):
    (found,) = found_in(warehouse, "one")
    held = len(hours_with("one", "n05"))
    lost = held * 100 * 5 * 32 / 3600  # 100 steps, each 5 s too long, on 32 GPUs
    assert (found.slow_attempts, found.good_attempts, found.step_ratio) == (held, 0, 1.5)
    assert (found.slowdown_gpu_hours, found.excess_gpu_hours) == pytest.approx((lost, lost))
    assert values(
        warehouse,
        "select cause, sum(gpu_hours) from fct_attempt_goodput "
        "where cluster = 'one' and bucket = 'slowdown' group by 1",
    ) == [("straggler", pytest.approx(lost))]


def test_a_slow_fault_is_no_interruption_outage_or_counted_fault(fleet, warehouse):
    assert values(
        warehouse,
        "select node, manifestation, layer, started_at, ended_at from fct_faults "
        "where cluster = 'one'",
    ) == [("n05", "slow", "host", at(hours_with("one", "n05")[0]), None)]
    assert values(warehouse, "from fct_interruptions") == []
    # Beside the slow ones, there is one listed fault.
    assert values(warehouse, "select cluster, node from fct_node_outages") == [("twins", "n30")]
    for macro in ("downtime", "fault_counts"):
        assert values(warehouse, f"select faults from {macro}(only_cluster := 'twins')") == [(1,)]
    assert (
        values(warehouse, "from fct_faults where (source_id is null) != (layer is not null)") == []
    )
    assert "Straggler" in cli("explain", "n07", "--cluster", "midway", workspace=fleet).stdout


def test_a_spell_has_its_true_start_and_end(warehouse):
    hours = [hour for hour in hours_with("midway", "n07") if 60 <= hour < 180]
    (found,) = found_in(warehouse, "midway")
    assert (found.started_at, found.last_slow_at) == (at(hours[0]), at(hours[-1], 1560))
    assert stragglers(warehouse, Scope(at(240).date(), None, "midway")) == ()
    assert stragglers(warehouse, Scope(None, at(48).date(), "midway")) == ()


@pytest.mark.parametrize("cluster", ["midway", "repaired"])
def test_a_node_that_recovered_or_was_repaired_needs_no_action(warehouse, cluster):
    assert [each.is_open for each in found_in(warehouse, cluster)] == [False]
    assert actions(warehouse, cluster) == []


def test_a_straggler_gets_a_reservation(warehouse):
    (action,) = actions(warehouse, "one")
    assert (action.node, action.action) == ("n05", "reserve")
    assert action.command == (
        "scontrol --clusters=one create reservation ReservationName=poor_performer_n05 Nodes=n05 "
        "StartTime=now Duration=infinite Users=root Flags=IGNORE_JOBS,OVERLAP"
    )
    assert [(a.node, a.command) for a in actions(warehouse, "hostile")] == [(HOSTILE, None)]


def test_nodes_that_always_ran_together_get_the_test_that_would_part_them(warehouse):
    (found,) = found_in(warehouse, "twins")
    assert (found.node, found.nodes) == (None, ("n04", "n05"))
    pairwise, alone = found.next_tests
    words = shlex.split(pairwise)
    suspect, partner = words[words.index("-w") + 1].split(",")
    paired = pairwise.partition(";")[0].split()[3:]
    # Five sound nodes too, or the two runs would have no peers to be slow beside.
    assert (paired[:2], len(set(paired) - {partner})) == (["n04", "n05"], 7)
    assert (suspect, "dcgmi diag" in alone) == ("$n", True)
    assert partner in set(names(32)) - {"n04", "n05"}


def test_a_rack_of_suspects_is_one_fault_and_one_action(warehouse):
    assert [each.nodes for each in found_in(warehouse, "rack")] == [tuple(names(16)[8:])]
    assert values(
        warehouse, "select component, component_name, node from fct_faults where cluster = 'rack'"
    ) == [("rack", "r1", None)]
    assert [(a.action, a.command) for a in actions(warehouse, "rack")] == [("inspect", None)]


@pytest.mark.parametrize(
    ("cluster", "layer", "failure_class", "cause"),
    [
        ("twins_tested", "network", "network", "straggler"),
        ("twins_hot", "gpu", "cooling", "thermal"),
    ],
)
def test_tests_and_throttling_place_it(warehouse, cluster, layer, failure_class, cause):
    assert [each.suspects_by_speed for each in found_in(warehouse, cluster)] == [2]
    assert values(
        warehouse,
        "select layer, failure_class from fct_faults where cluster = ? and node = 'n05'",
        cluster,
    ) == [(layer, failure_class)]
    assert values(
        warehouse,
        "select distinct cause from fct_attempt_goodput where cluster = ? and bucket = 'slowdown'",
        cluster,
    ) == [(cause,)]


def test_a_polluted_baseline_is_pointed_out(fleet):
    run = cli("performance", "stragglers", "--cluster", "polluted", "--json", workspace=fleet)
    (found,) = run.json["stragglers"]
    lost = len(hours_with("polluted", "n02")) * 100 * 5 * 48 / 3600
    assert (found["slowdown_gpu_hours"], found["excess_gpu_hours"]) == (0, pytest.approx(lost))
    assert "their baseline is slow too" in run.stderr


def test_a_job_is_judged_in_the_median_and_in_the_tail(warehouse):
    assert values(
        warehouse,
        "select baseline_from, baseline_s, is_slow, p99_s, expected_p99_s, has_slow_tail "
        "from mart_job_pace where cluster in ('alone', 'tails') "
        "order by cluster, started_at",
    ) == [
        ("own_run", 10, None, None, 10, None),
        ("own_run", 30, None, None, 30, None),
        *[("like_jobs", 10, False, 20, 20, False)] * 3,
        ("like_jobs", 10, False, 100, 20, True),
    ]


def test_a_platform_keeps_its_own(fleet):
    run = cli("performance", "stragglers", "--platform", "p1", "--json", workspace=fleet)
    assert sorted(each["cluster"] for each in run.json["stragglers"]) == ["one", "rack", "twins"]


def test_the_command_leads_with_the_answer(fleet):
    def first_line(cluster):
        run = cli("performance", "stragglers", "--cluster", cluster, workspace=fleet)
        return run.stdout.splitlines()[0]

    assert first_line("one").startswith("1 straggler among 160 attempts with a baseline, 1 still")
    assert first_line("storage") == "No straggler among 160 attempts with a baseline."
    assert "set baseline_step_seconds" in first_line("alone")
    summary = cli("performance", "--cluster", "one", "--json", workspace=fleet).json
    assert summary["stragglers"]["stragglers"][0]["node"] == "n05"


def test_no_data_is_not_no_straggler(empty):
    assert "can't be looked for: no step times" in cli("performance", workspace=empty).stdout


def test_an_option_before_the_topic_is_refused_and_not_ignored(empty):
    run = cli("performance", "--cluster", "a", "stragglers", workspace=empty)
    assert (run.exit_code, run.errors) == (2, ["Error: Put --cluster after `stragglers`."])


@pytest.mark.parametrize("count", [2, 18, 19, 200])
def test_the_printed_tests_reach_every_suspect(count, tmp_path):
    lines = separating_tests(names(count), partner="good", gpus_per_node=4, cluster=None)
    script = "\n".join(['srun() { echo "$@" >&2; }', *lines])
    ran = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, check=True)
    held = [line.split(" -w ")[1].split()[0] for line in ran.stderr.decode().splitlines()]
    assert {node for each in held for node in each.split(",")} - {"good"} == set(names(count))


@pytest.mark.parametrize("name", [HOSTILE, "$(id)", "a b", "n[1-9]", "all", "-x"])
def test_no_test_is_printed_for_a_name_that_could_be_misread(name):
    assert separating_tests(["a", name], partner=None, gpus_per_node=8, cluster=None) == ()
    assert separating_tests(["a", "b"], partner=None, gpus_per_node=8, cluster=name) == ()
    assert separating_tests(["a", "b"], partner=name, gpus_per_node=8, cluster=None) == (
        separating_tests(["a", "b"], partner=None, gpus_per_node=8, cluster=None)
    )
